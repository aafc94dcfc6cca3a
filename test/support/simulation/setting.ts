import { configSchema } from '../../../src/dispatch/config';
import { Ledger } from '../../../src/dispatch/ledger';
import { MemoryDaemon } from './memory-daemon';
import { memoryStorage, memoryStores } from './memory-storage';

export const CHECKOUT = '/bakery';
export const MINUTE = 60_000;

/** What outlives a process: the clock, the ledger's bytes, the configuration and the daemon. */
export function createSetting(source, { capacity = 2, storage = memoryStorage() } = {}) {
  let time = Date.UTC(2026, 0, 1);
  let ids = 0;
  const now = () => time;
  const config = configSchema.parse({
    enabled: true,
    checkout: CHECKOUT,
    scope: { kind: 'local', map: `${CHECKOUT}/map.md`, branch: 'main' },
    runner: { kind: 'paseo', url: 'ws://unused.invalid/ws', provider: 'stub', model: 'stub' },
    capacity,
  });
  return {
    source,
    storage,
    config,
    ledger: new Ledger(storage),
    ...memoryStores(),
    daemon: new MemoryDaemon(now),
    configs: {
      get: async () => ({ ...config }),
      change: async (_checkout, change) => void change(config),
      turnOff: async () => void (config.enabled = false),
    },
    now,
    pass: (ms) => void (time += ms),
    newId: () => `00000000-0000-4000-8000-${String(++ids).padStart(12, '0')}`,
  };
}
