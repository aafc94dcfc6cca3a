import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** Where the command line keeps its grants and ledger when it is given no `--state`. */
export function defaultStateFolder(env = process.env): string {
  if (process.platform === 'win32') return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'wayfinder');
  // A relative one would lie in whatever repository the command is run from.
  if (env.XDG_STATE_HOME && isAbsolute(env.XDG_STATE_HOME)) return join(env.XDG_STATE_HOME, 'wayfinder');
  return join(homedir(), process.platform === 'darwin' ? 'Library/Application Support' : '.local/state', 'wayfinder');
}
