#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { assess } from './model/assessment';
import { InputError, messageOf } from './model/errors';
import { runCommandLine } from './tools/command-line';
import type { Services } from './tools/operation';
import { checkoutOf } from './trackers/local/checkout';
import { NotAMapError } from './trackers/local/effort-reader';
import { locateFolder } from './trackers/local/layout';
import { LocalTracker } from './trackers/local/local-tracker';

const github = () => import('./trackers/github/cli-access');
const isUrl = (map: string) => /^https?:\/\//i.test(map);

function servicesFor(state: string | undefined): Services {
  const openMap = async (map: string) =>
    isUrl(map) ? (await github()).openMap(map, checkoutOf(process.cwd()), state) : new LocalTracker(map);
  const stateFolder = async () => resolve(state ?? (await import('./system/state-folder')).defaultStateFolder());
  return {
    openMap,
    stateFolder,
    async openHome(where) {
      const checkout = checkoutOf(process.cwd());
      if (where !== undefined && isUrl(where)) return (await github()).openHome(where, checkout, state);
      return (await import('./trackers/local/local-home')).chooseLocalHome(checkout, where);
    },
    personAt: async (tracker) => tracker.login ?? (await import('./system/git')).userName(tracker.roots.at(-1) ?? '.'),
    async findMaps(folder, { onGitHub }) {
      const { findMapFiles } = await import('./trackers/local/discover');
      const root = locateFolder(folder);
      const maps = (await findMapFiles(root)).map((path) => relative('.', path));
      if (onGitHub) maps.push(...(await (await github()).findMapUrls(root)));
      const found = [];
      for (const map of maps) {
        try {
          found.push({ map, assessment: assess(await (await openMap(map)).read(), Date.now()) });
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          if (!(error instanceof NotAMapError)) found.push({ map, error: messageOf(error) });
        }
      }
      return found;
    },
    setGrant: async (repository, granted) => (await github()).setGrant(repository, granted, state),
    async dispatcher() {
      const [{ createDispatcher }, { accessFor }] = await Promise.all([import('./wiring/dispatcher'), github()]);
      return createDispatcher({
        stateFolder: await stateFolder(),
        build: __dirname,
        accessFor: (host, checkout) => accessFor(host, checkout, state),
      });
    },
    async watchMap(map, onRead) {
      const { WatchedEffort } = await import('./trackers/local/watched-effort');
      if (!existsSync(map)) return;
      await new WatchedEffort(map, (result) => {
        if ('effort' in result) onRead(map, result.effort);
      }).refresh();
    },
  };
}

// Setting the exit code, where exiting would cut a pipe short, lets a slow reader have all of the output.
void runCommandLine(process.argv.slice(2), servicesFor).then((code) => (process.exitCode = code));
