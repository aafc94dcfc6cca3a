import { messageOf } from '../model/errors';
import { LedgerNotSaved } from './ledger';
import { Halted } from './tick-context';

/** One ticket's failure never stops the others. Returns what went wrong. */
export async function alone(step: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await step();
    return undefined;
  } catch (error) {
    if (error instanceof Halted || error instanceof LedgerNotSaved) throw error;
    return messageOf(error);
  }
}
