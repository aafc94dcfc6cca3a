#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { assess } from './model/assessment';
import { InputError, messageOf } from './model/errors';
import { runCommandLine } from './cli/command-line';
import type { Services } from './cli/commands/command';
import { githubProvider } from './trackers/github/provider';
import { NotAMapError } from './trackers/local/effort-reader';
import { locateFolder } from './trackers/local/layout';
import { localProvider } from './trackers/local/provider';

function servicesFor(state: string | undefined): Services {
  const github = githubProvider(state);
  const providerOf = (location = '') =>
    [localProvider, github].find((provider) => provider.owns(location)) ?? localProvider;
  const openMap = async (map: string) => providerOf(map).open(map);
  const stateFolder = async () => resolve(state ?? (await import('./system/state-folder')).defaultStateFolder());
  const installedCli = async () => (await import('./system/launcher')).installedCli(await stateFolder(), __dirname);
  const ticketSessions = () => import('./runners/builtin/ticket-sessions');
  const services: Services = {
    installedCli,
    async exchangesOf(map, ticket) {
      const { ledger } = await services.dispatcher();
      const bindings = await ledger.bindings().catch(() => []);
      return (await ticketSessions()).exchangesAbout(await stateFolder(), bindings, map, ticket);
    },
    async tellOfRejection(map, ticket, reason, by) {
      await (await ticketSessions()).tellOfRejection(await stateFolder(), installedCli, { map, ticket, reason, by });
    },
    openMap,
    stateFolder,
    openHome: (where) => providerOf(where).openHome(where),
    personAt: async (tracker) => tracker.login ?? (await import('./system/git')).userName(tracker.roots.at(-1) ?? '.'),
    async findMaps(folder, { onGitHub }) {
      const root = locateFolder(folder);
      const maps = await localProvider.discover(root);
      if (onGitHub) maps.push(...(await github.discover(root)));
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
    setGrant: async (repository, granted) =>
      (await import('./trackers/github/cli-access')).setGrant(repository, granted, state),
    async dispatcher() {
      const { createDispatcher } = await import('./dispatch/create-dispatcher');
      const { runnerOpener } = await import('./runners/open-runner');
      const { localSources } = await import('./trackers/local/dispatch-source');
      const { githubSources } = await import('./trackers/github/dispatch-source');
      const { accessFor } = await import('./trackers/github/cli-access');
      const folder = await stateFolder();
      return createDispatcher({
        stateFolder: folder,
        build: __dirname,
        providers: [localSources(), githubSources((host, checkout) => accessFor(host, checkout, state))],
        runnerFor: runnerOpener(folder, __dirname),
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
  return services;
}

// Setting the exit code, where exiting would cut a pipe short, lets a slow reader have all of the output.
void runCommandLine(process.argv.slice(2), servicesFor).then((code) => (process.exitCode = code));
