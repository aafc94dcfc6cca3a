import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { isInside } from './paths';

/** For what belongs to the user, and so must outlast the extension. */
export function dataFolder(env = process.env, platform = process.platform): string {
  const { XDG_DATA_HOME: chosen = '', SNAP_USER_DATA: snap } = env;
  // A relative one would lie in the current repository, and a snap's own goes with that version of the snap.
  if (isAbsolute(chosen) && !(snap && isInside(snap, chosen))) return join(chosen, 'wayfinder');
  if (platform === 'win32') return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'wayfinder');
  return join(homedir(), platform === 'darwin' ? 'Library/Application Support' : '.local/share', 'wayfinder');
}
