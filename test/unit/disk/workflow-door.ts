// The commands' work, done by calling the workflow as the editor does. Run as a program, it answers one request a line.
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { readOutcome } from '../../../src/format/packets/outcome-packets';
import { assess } from '../../../src/model/assessment';
import { chartInputSchema } from '../../../src/model/chart-input';
import { Blocked, InputError } from '../../../src/model/errors';
import { draftTicketSchema } from '../../../src/model/chart-input';
import { chooseLocalHome } from '../../../src/trackers/local/local-home';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { addFog, addTicket, claimTicket, concludeTicket, handOff, reconcile } from '../../support/operations';
import { chart, prepareChart } from '../../../src/app/operations/chart';

const ON_A_MAP = {
  assess: async (tracker) => ({ findings: assess(await tracker.read(), Date.now()).findings }),
  'add-ticket': (tracker, { title }) => addTicket(tracker, draftTicketSchema.parse({ title })),
  'add-fog': (tracker, { fog }) => addFog(tracker, fog),
  claim: (tracker, { owner, ticket }) => claimTicket(tracker, owner, ticket),
  resolve: (tracker, { ticket, token, worktree, result }) =>
    concludeTicket(
      tracker,
      { handle: ticket, by: { token }, actor: { kind: 'person', name: 'Ann' }, worktree },
      readOutcome(result),
    ),
  reconcile: (tracker) => reconcile(tracker),
  'hand-off': (tracker, { outcome }) => handOff(tracker, outcome),
};

async function perform(checkout, command, input, guard) {
  if (command !== 'chart') return ON_A_MAP[command](new LocalTracker(join(checkout, input.map), guard), input);
  const home = await chooseLocalHome(checkout, input.home);
  return chart(home, await prepareChart(home, chartInputSchema.parse(JSON.parse(input.plan))));
}

/** The editor shows any other kind of error as a fault of its own, so that one is given with its stack. */
export async function callWorkflow(checkout, command, input, guard = undefined) {
  try {
    const { outcome, message = '', findings } = (await perform(checkout, command, input, guard)) ?? {};
    return { ok: outcome !== 'RECONCILE_REQUIRED', text: findings ? JSON.stringify(findings) : message };
  } catch (error) {
    return { ok: false, text: error instanceof Blocked || error instanceof InputError ? error.message : error.stack };
  }
}

export async function serve() {
  for await (const line of createInterface(process.stdin))
    console.log(JSON.stringify(await callWorkflow(process.cwd(), ...JSON.parse(line))));
}
