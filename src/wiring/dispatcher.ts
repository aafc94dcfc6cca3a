import { randomUUID } from 'node:crypto';
import type { Source } from '../dispatch/board';
import { Configs, type Config } from '../dispatch/config';
import { Ledger } from '../dispatch/ledger';
import { ledgerFile } from '../dispatch/ledger-file';
import type { Dispatcher } from '../dispatch/tick-context';
import { installedCli, installLauncher } from '../system/launcher';
import { hostOf, type Host } from '../trackers/github/address';
import type { GitHubAccess } from '../trackers/github/client';
import { localSource } from '../trackers/local/dispatch-source';
import { LocalTracker } from '../trackers/local/local-tracker';
import type { WriteGuard } from '../trackers/local/write-file';

/** What differs between the editor and the command line. */
export interface Surroundings {
  stateFolder: string;
  /** The folder that holds the built command line. */
  build: string;
  /** It must never prompt. */
  accessFor(host: Host, checkout: string): GitHubAccess | Promise<GitHubAccess>;
  paseoPassword?(url: string): Promise<string | undefined>;
  guard?: WriteGuard;
}

/** Joins the dispatcher to the real ledger, trackers and runners. */
export function createDispatcher(surroundings: Surroundings): Dispatcher & { configs: Configs } {
  const { stateFolder, build, guard } = surroundings;
  const sources = new Map<string, Source>();
  const openSource = async ({ scope, checkout }: Config): Promise<Source> => {
    if (scope.kind === 'local') {
      let tracker: LocalTracker | undefined;
      return localSource(() => (tracker ??= new LocalTracker(scope.map, guard)), checkout, scope.branch);
    }
    const { GitHubSource } = await import('../trackers/github/dispatch-source');
    const host = hostOf(scope.host);
    return new GitHubSource(
      await surroundings.accessFor(host, checkout),
      { host, owner: scope.owner, name: scope.name },
      scope.map,
    );
  };
  return {
    ledger: new Ledger(ledgerFile(stateFolder)),
    configs: new Configs(stateFolder),
    async sourceFor(config) {
      const key = JSON.stringify([config.checkout, config.scope]);
      const source = sources.get(key) ?? (await openSource(config));
      sources.set(key, source);
      return source;
    },
    async runnerFor({ runner, checkout }) {
      if (runner.kind === 'builtin') {
        const { builtinRunner } = await import('../runners/builtin/builtin-runner');
        return builtinRunner({ settings: runner, checkout, stateFolder, cli: () => installedCli(stateFolder, build) });
      }
      const { paseoRunner } = await import('../runners/paseo/paseo-runner');
      return paseoRunner(runner, checkout, async () => surroundings.paseoPassword?.(runner.url));
    },
    launcher: () => installLauncher(stateFolder, build),
    now: Date.now,
    newId: randomUUID,
  };
}
