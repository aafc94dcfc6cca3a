import type { TrackerProvider } from '../../app/tracker';
import { checkoutOf } from '../../system/checkout';

const access = () => import('./cli-access');

/** Maps kept as issues, for the command line. `stateFolder` holds the grants, if the default folder does not. */
export function githubProvider(stateFolder: string | undefined): TrackerProvider {
  return {
    owns: (location) => /^https?:\/\//i.test(location),
    open: async (url) => (await access()).openMap(url, checkoutOf(process.cwd()), stateFolder),
    discover: async (folder) => (await access()).findMapUrls(folder),
    openHome: async (url = '') => (await access()).openHome(url, checkoutOf(process.cwd()), stateFolder),
  };
}
