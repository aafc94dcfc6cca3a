import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { inAgentHome } from './home';
import { gitWithInput } from '../system/git';
import { AGENTS } from './index';

/** For a custom command, and a provider that we do not know. */
const ANY_AGENT = { project: ['.agents/skills', '.claude/skills'], user: ['.agents/skills', '.claude/skills'] };

/** One line for each path: `tree`, `blob`, or `symlink SIZE` and then a line with where it leaves the repository for. */
async function describeCommitted(checkout: string, paths: readonly string[]): Promise<string[]> {
  const args = ['cat-file', '--batch-check=%(objecttype)', '--follow-symlinks'];
  const input = paths.map((path) => `HEAD:${path}\n`).join('');
  return (await gitWithInput(checkout, args, input).catch(() => '')).split('\n');
}

/** Follows committed links as a worktree would. A relative one that leaves the repository leads nowhere from there. */
async function isInNewWorktree(checkout: string, path: string): Promise<boolean> {
  const parts = path.split('/');
  const steps = parts.map((_, index) => parts.slice(0, index + 1).join('/'));
  const lines = await describeCommitted(checkout, steps);
  const depth = lines.findIndex((line) => line !== 'tree');
  const [kind = '', target = ''] = lines.slice(depth);
  const rest = parts.slice(depth + 1);
  if (kind === 'blob') return rest.length === 0;
  return kind.startsWith('symlink ') && isAbsolute(target) && existsSync(join(target, ...rest));
}

/** Its path, for an agent that runs in the checkout itself. With no name, the agent may be any. */
export function findSkill(skill: string, name: string | undefined, checkout: string): string | undefined {
  const agents = AGENTS.filter((agent) => name === undefined || agent.name === name);
  const places = agents.length > 0 ? agents : [{ skills: undefined, home: undefined }];
  const file = `${skill}/SKILL.md`;
  return [
    ...places.flatMap(({ skills = ANY_AGENT }) => skills.project.map((folder) => join(checkout, folder, file))),
    ...places.flatMap(({ skills = ANY_AGENT, home }) =>
      skills.user.map((at) => inAgentHome({ home }, `${at}/${file}`)),
    ),
  ].find((path) => existsSync(path));
}

/** A worktree has only what is committed, so a skill that merely lies in the checkout does not count. */
export async function findMissingSkills(skills: readonly string[], name: string, checkout: string): Promise<string[]> {
  const agent = AGENTS.find((other) => other.name === name);
  const { project, user } = agent?.skills ?? ANY_AGENT;
  const missing: string[] = [];
  for (const skill of skills) {
    if (user.some((folder) => existsSync(inAgentHome(agent ?? {}, `${folder}/${skill}/SKILL.md`)))) continue;
    let isFound = false;
    // One at a time, since starting a process holds up the editor.
    for (const folder of project) isFound ||= await isInNewWorktree(checkout, `${folder}/${skill}/SKILL.md`);
    if (!isFound) missing.push(skill);
  }
  return missing;
}
