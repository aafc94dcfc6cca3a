import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** For each agent: the variable that moves its files, and the folder under the home folder that it stands for. */
const MOVES = [
  { agent: 'claude', variable: 'CLAUDE_CONFIG_DIR', folder: '.claude/' },
  { agent: 'claude', variable: 'CLAUDE_CONFIG_DIR', folder: '' },
  { agent: 'codex', variable: 'CODEX_HOME', folder: '.codex/' },
  { agent: 'gemini', variable: 'GEMINI_CLI_HOME', folder: '' },
  { agent: 'copilot', variable: 'COPILOT_HOME', folder: '.copilot/' },
  { agent: 'opencode', variable: 'XDG_CONFIG_HOME', folder: '.config/' },
];

/** Where `agent` looks for what is by default at `path` under the home folder. */
export function inAgentHome(agent: string, path: string, env = process.env): string {
  const move = MOVES.find((other) => other.agent === agent && path.startsWith(other.folder));
  const moved = move && env[move.variable];
  return move && moved && isAbsolute(moved) ? join(moved, path.slice(move.folder.length)) : join(homedir(), path);
}
