import { messageOf } from '../model/errors';
import { LedgerNotSaved } from './ledger';
import { Halted } from './tick-context';

/** Runs one ticket's step and returns its error's message, so that other tickets go on. It throws what must end the tick. */
export async function catchFailure(step: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await step();
    return undefined;
  } catch (error) {
    if (error instanceof Halted || error instanceof LedgerNotSaved) throw error;
    return messageOf(error);
  }
}
