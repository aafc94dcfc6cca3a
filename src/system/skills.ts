import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { git } from './git';

const FOLDERS: Record<string, { project: string[]; user: string[] }> = {
  claude: { project: ['.claude/skills'], user: ['.claude/skills'] },
  codex: { project: ['.agents/skills', '.codex/skills'], user: ['.agents/skills', '.codex/skills'] },
  gemini: { project: ['.agents/skills', '.gemini/skills'], user: ['.agents/skills', '.gemini/skills'] },
  copilot: {
    project: ['.agents/skills', '.github/skills', '.claude/skills'],
    user: ['.agents/skills', '.copilot/skills'],
  },
  opencode: {
    project: ['.agents/skills', '.opencode/skills', '.claude/skills'],
    user: ['.agents/skills', '.claude/skills', '.config/opencode/skills'],
  },
};
const ANY_AGENT = { project: ['.agents/skills', '.claude/skills'], user: ['.agents/skills', '.claude/skills'] };

/** A worktree has only what is committed, so a skill that merely lies in the checkout does not count. */
export async function findMissingSkills(skills: readonly string[], agent: string, checkout: string): Promise<string[]> {
  const { project, user } = (Object.hasOwn(FOLDERS, agent) ? FOLDERS[agent] : undefined) ?? ANY_AGENT;
  const missing: string[] = [];
  for (const skill of skills) {
    if (user.some((folder) => existsSync(join(homedir(), folder, skill, 'SKILL.md')))) continue;
    // The folder or the skill may be a committed link, which git lists without looking inside.
    const onDisk = project.filter((folder) => existsSync(join(checkout, folder, skill, 'SKILL.md')));
    const paths = onDisk.flatMap((folder) => [folder, `${folder}/${skill}`, `${folder}/${skill}/SKILL.md`]);
    const entries = await Promise.all(paths.map((path) => git(checkout, 'ls-tree', 'HEAD', '--', path)));
    if (!entries.some((entry) => entry?.includes(' blob '))) missing.push(skill);
  }
  return missing;
}
