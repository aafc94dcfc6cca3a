import type { Progress } from '../app/plans';

/** Well within the 60 seconds that a client gives a call by default. */
const HEARTBEAT_MS = 5000;

export interface ProgressNote {
  progress: number;
  total?: number;
  message: string;
}

/**
 * Tells the client that `work` goes on, so that it can restart its timeout: at each ticket of a plan, and every few
 * seconds while writes are paced or the call waits for the lock, its turn or the person.
 */
export async function withProgress<T>(
  send: (note: ProgressNote) => void,
  work: (progress: Progress) => Promise<T>,
): Promise<T> {
  let step: ProgressNote = { progress: 0, message: 'Working' };
  let beats = 0;
  // The protocol wants each value to be larger than the last, so a beat goes part of the way to the next step.
  const beat = () => {
    beats++;
    send({ ...step, progress: step.progress + beats / (beats + 1) });
  };
  const timer = setInterval(beat, HEARTBEAT_MS);
  try {
    return await work({
      report(done, total, title) {
        beats = 0;
        // The last step is the map's index.
        send((step = { progress: done + 1, total: total + 1, message: `Ticket ${done + 1} of ${total}: ${title}` }));
      },
    });
  } finally {
    clearInterval(timer);
  }
}
