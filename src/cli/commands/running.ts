/** The built-in runner's own processes. */
import { messageOf } from '../../model/errors';
import { openBrief as runBrief } from '../../runners/builtin/attended';
import { deliverReplies } from '../../runners/builtin/replies';
import { StoredSession } from '../../runners/builtin/session-store';
import { openInTerminal, superviseTurn } from '../../runners/builtin/supervisor';
import { holdTerminal } from '../../system/terminal';
import { printable } from '../report-text';
import type { Services } from './command';

/** The editor closes a terminal when its program ends, and the agent's error would go with it. */
async function keepingErrorInView(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    await holdTerminal(printable(messageOf(error)));
    throw error;
  }
}

export const openBrief = (stateFolder: string, id: string) => keepingErrorInView(() => runBrief(stateFolder, id));
export const openSession = (stateFolder: string, id: string) =>
  keepingErrorInView(() => openInTerminal(new StoredSession(stateFolder, id)));

/** What the person wrote during the turn begins the next. */
export async function runTurn({ installedCli }: Services, stateFolder: string, id: string, turn: string) {
  const session = new StoredSession(stateFolder, id);
  await superviseTurn(session, turn);
  await deliverReplies(session, installedCli);
}
