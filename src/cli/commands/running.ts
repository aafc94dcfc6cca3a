/** The built-in runner's own processes. */
import { StoredSession } from '../../runners/builtin/session-store';
import { openInTerminal, superviseTurn } from '../../runners/builtin/supervisor';

export { openBrief } from '../../runners/builtin/attended';

export const openSession = (stateFolder: string, id: string) => openInTerminal(new StoredSession(stateFolder, id));
export const runTurn = (stateFolder: string, id: string, turn: string) =>
  superviseTurn(new StoredSession(stateFolder, id), turn);
