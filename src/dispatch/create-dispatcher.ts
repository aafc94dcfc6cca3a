import { randomUUID } from 'node:crypto';
import { Blocked } from '../model/errors';
import { installLauncher } from '../system/launcher';
import { Configs, type Scope } from './config';
import { Ledger } from './ledger';
import { ledgerFile } from './ledger-file';
import type { Source, SourceProvider } from './source';
import { storesIn } from './stores';
import type { Dispatcher } from './tick-context';

interface DispatcherOptions {
  stateFolder: string;
  /** The folder that holds the built command line. */
  build: string;
  providers: readonly SourceProvider[];
  runnerFor: Dispatcher['runnerFor'];
}

export function providerFor<Provider extends SourceProvider>(
  providers: readonly Provider[],
  { kind }: Scope,
): Provider {
  const provider = providers.find((other) => other.kind === kind);
  if (!provider) throw new Blocked(`No tracker has scopes of the kind ${kind}.`);
  return provider;
}

/** A dispatcher whose ledger and configurations are in the state folder. */
export function createDispatcher(options: DispatcherOptions): Dispatcher & { configs: Configs } {
  const { stateFolder, build, providers, runnerFor } = options;
  const sources = new Map<string, Source>();
  return {
    ledger: new Ledger(ledgerFile(stateFolder)),
    ...storesIn(stateFolder),
    configs: new Configs(stateFolder, providers),
    async sourceFor({ checkout, scope }) {
      const key = JSON.stringify([checkout, scope]);
      const source = sources.get(key) ?? (await providerFor(providers, scope).open(scope, checkout));
      sources.set(key, source);
      return source;
    },
    runnerFor,
    launcher: () => installLauncher(stateFolder, build),
    now: Date.now,
    newId: randomUUID,
  };
}
