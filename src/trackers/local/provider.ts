import { relative } from 'node:path';
import type { TrackerProvider } from '../../app/tracker';
import { checkoutOf } from '../../system/checkout';
import { LocalTracker } from './local-tracker';

/** Maps kept as files, for the command line. Paths are relative to the working folder. */
export const localProvider: TrackerProvider = {
  owns: (location) => !/^\w{2,}:\/\//.test(location),
  open: (location) => Promise.resolve(new LocalTracker(location)),
  discover: async (folder) =>
    (await (await import('./discover')).findMapFiles(folder)).map((path) => relative('.', path)),
  openHome: async (where) => (await import('./local-home')).chooseLocalHome(checkoutOf(process.cwd()), where),
};
