import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from './errors.mjs';
import { findOnPath, run } from './programs.mjs';
import { cache } from './project.mjs';

const { platform, arch } = process;
const opencodeBuild = `${platform === 'win32' ? 'windows' : platform}-${arch}`;

/**
 * The pinned agents, from their makers' packages. `bin` is the program's folder in the package. Where a package for this
 * system is named, the main one would bring every build or need its install script.
 */
export const REAL_AGENTS = {
  'opencode-1': { agent: 'opencode', version: '1.19.5', name: `opencode-${opencodeBuild}`, bin: 'bin' },
  'opencode-2': { agent: 'opencode', version: '2.2.5', name: `@opencode/cli-${opencodeBuild}`, bin: 'bin' },
  claude: { agent: 'claude', version: '2.1.358', name: `@anthropic-ai/claude-code-${platform}-${arch}`, bin: '.' },
  codex: { agent: 'codex', version: '0.177.3', name: '@openai/codex' },
  gemini: { agent: 'gemini', version: '0.72.0', name: '@google/gemini-cli' },
  copilot: { agent: 'copilot', version: '1.0.102', name: '@github/copilot' },
};

/** Installs it if need be, and returns the folder of its program. */
export function ensureAgent(key) {
  const { agent, version, name, bin } = REAL_AGENTS[key];
  const prefix = join(cache, `${agent}-${version}`);
  const folder = join(prefix, 'node_modules', ...(bin ? [name, bin] : ['.bin']));
  // npm writes this record last, so an interrupted install has none.
  if (existsSync(folder) && existsSync(join(prefix, 'node_modules', '.package-lock.json'))) return folder;
  console.log(`Installing ${agent} ${version}…`);
  const flags = ['--ignore-scripts', '--no-save', '--no-audit', '--no-fund'];
  if (!run(findOnPath('npm') ?? 'npm', ['install', '--prefix', prefix, ...flags, `${name}@${version}`])) {
    throw new SetupError(`${agent} could not be installed. Fix what npm reports above, then try again.`);
  }
  return folder;
}
