import { isAbsolute, join, relative, sep } from 'node:path';

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

export function launcherPath(stateFolder: string): string {
  return join(stateFolder, 'bin', process.platform === 'win32' ? 'wayfinder.cmd' : 'wayfinder');
}
