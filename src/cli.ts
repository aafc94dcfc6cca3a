#!/usr/bin/env node
import { relative } from 'node:path';
import { assess } from './model/assessment';
import { InputError, messageOf } from './model/errors';
import { runCommandLine, type Services } from './tools/command-line';
import { checkoutOf } from './trackers/local/checkout';
import { NotAMapError } from './trackers/local/effort-reader';
import { locateFolder } from './trackers/local/layout';
import { LocalTracker } from './trackers/local/local-tracker';

const github = () => import('./trackers/github/cli-access');
const isUrl = (map: string) => /^https?:\/\//i.test(map);

const services: Services = {
  async openMap(map, state) {
    return isUrl(map) ? (await github()).openMap(map, checkoutOf(process.cwd()), state) : new LocalTracker(map);
  },
  async findMaps(folder, { onGitHub }) {
    const { findMapFiles } = await import('./trackers/local/discover');
    const root = locateFolder(folder);
    const maps = (await findMapFiles(root)).map((path) => relative('.', path));
    if (onGitHub) maps.push(...(await (await github()).findMapUrls(root)));
    const found = [];
    for (const map of maps) {
      try {
        found.push({ map, assessment: assess(await (await services.openMap(map)).read(), Date.now()) });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (!(error instanceof NotAMapError)) found.push({ map, error: messageOf(error) });
      }
    }
    return found;
  },
  setGrant: async (repository, granted, state) => (await github()).setGrant(repository, granted, state),
};

// Setting the exit code, where exiting would cut a pipe short, lets a slow reader have all of the output.
void runCommandLine(process.argv.slice(2), services).then((code) => (process.exitCode = code));
