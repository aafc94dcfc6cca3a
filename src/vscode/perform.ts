import type { Completion } from '../app/completion';
import { execute, type Operation } from '../app/operation';
import type { OpenMap } from './maps';

/** Executes an operation as the user, and shows the map as it then is, whether or not that went well. */
export async function perform<Input, Output extends Completion>(
  map: OpenMap,
  operation: Operation<Input, Output>,
  input: Input,
): Promise<Output> {
  try {
    return await execute(map.tracker, { kind: 'person', name: await map.userName() }, operation, input);
  } finally {
    await map.refresh();
  }
}
