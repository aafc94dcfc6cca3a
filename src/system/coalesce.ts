/**
 * Collapses a burst of calls to one run and one waiting. Runs never overlap, and each call's promise settles with a
 * run that began after the call.
 */
export function coalesce(run: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let waiting: Promise<void> | undefined;
  const start = () => (running = run().finally(() => (running = undefined)));
  const startWaiting = () => {
    waiting = undefined;
    return start();
  };
  return () => waiting ?? (running ? (waiting = running.then(startWaiting, startWaiting)) : start());
}
