import { outcomesSchema, reportsSchema } from '../../../src/dispatch/stores';

function memoryStore(schema) {
  let stored = schema.parse({});
  return {
    read: async () => structuredClone(stored),
    async update(change) {
      const value = structuredClone(stored);
      change(value);
      stored = schema.parse(value);
    },
  };
}

export const memoryStores = () => ({ reports: memoryStore(reportsSchema), outcomes: memoryStore(outcomesSchema) });

/** A LedgerStorage in memory. Its lock is granted in the order asked, so a run can be replayed. */
export function memoryStorage() {
  const copies = new Map();
  let queue = Promise.resolve();
  return {
    name: 'in memory',
    copies,
    exclusively(work) {
      const result = queue.then(work);
      queue = result.catch(() => {});
      return result;
    },
    read: async (copy) => copies.get(copy),
    write: async (copy, bytes) => void copies.set(copy, bytes),
    setAside: async () => void copies.delete('current'),
  };
}
