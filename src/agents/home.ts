import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Agent } from './agent';

/** Where an agent looks for what is by default at `path` under the home folder. */
export function inAgentHome({ home }: Pick<Agent, 'home'>, path: string, env = process.env): string {
  const replaced = home?.replaces.find((folder) => path.startsWith(folder));
  const root = (home && env[home.variable]) ?? '';
  return replaced !== undefined && isAbsolute(root) ? join(root, path.slice(replaced.length)) : join(homedir(), path);
}
