/** Work that can be paused at each `yield`, so that a large map need not hold up the editor. */
export type Steps<T = void> = Generator<undefined, T>;

export function atOnce<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export function* inBatches<T>(items: readonly T[], size: number, each: (item: T) => void): Steps {
  for (let from = 0; from < items.length; from += size) {
    items.slice(from, from + size).forEach(each);
    yield;
  }
}
