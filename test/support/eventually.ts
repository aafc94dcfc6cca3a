import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `check` until it stops throwing, and returns its result. In the end its last error is the failure. */
export async function eventually(check, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() >= deadline) throw error;
      await sleep(100);
    }
  }
}
