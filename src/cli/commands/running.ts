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

/** What the person wrote during a turn begins the next. Installing this build could replace a newer one. */
async function sendWhatWaits(session: StoredSession, services: Services): Promise<void> {
  const thisBuild = () => Promise.resolve(process.argv[1] ?? '');
  await deliverReplies(session, thisBuild, (map) => services.openMap(map));
}

export async function openSession(services: Services, id: string): Promise<void> {
  await keepingErrorInView(async () => {
    const session = new StoredSession(await services.stateFolder(), id);
    await openInTerminal(session);
    await sendWhatWaits(session, services);
  });
}

export async function runTurn(services: Services, stateFolder: string, id: string, turn: string) {
  const session = new StoredSession(stateFolder, id);
  await superviseTurn(session, turn);
  await sendWhatWaits(session, services);
}
