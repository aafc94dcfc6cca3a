import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where the command line keeps its grants and ledger when it is given no `--state`. */
export function defaultStateFolder(env = process.env): string {
  if (process.platform === 'win32') return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'wayfinder');
  if (env.XDG_STATE_HOME) return join(env.XDG_STATE_HOME, 'wayfinder');
  return join(homedir(), process.platform === 'darwin' ? 'Library/Application Support' : '.local/state', 'wayfinder');
}
