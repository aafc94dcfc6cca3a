const SLICE_MS = 4;

export function letOthersIn(): Promise<unknown> {
  return new Promise(setImmediate);
}

/** Runs a generator to its end, and lets other events in whenever it has had a slice of time. */
export async function inSlices<T>(steps: Iterator<undefined, T>): Promise<T> {
  for (let sliceStart = Date.now(); ;) {
    const step = steps.next();
    // The last step counts too, since the caller goes straight on.
    if (Date.now() - sliceStart >= SLICE_MS) {
      await letOthersIn();
      sliceStart = Date.now();
    }
    if (step.done) return step.value;
  }
}
