/** The Finish page, as questions at a terminal. Each answer is written as soon as it is given. */
import type { Completion } from '../../app/completion';
import { execute, type Operation } from '../../app/operation';
import { finish, stateMissing } from '../../app/operations/finish';
import { dropFog, graduateFog, ruleOutFog } from '../../app/operations/fog';
import { reopen, stillHolds } from '../../app/operations/restate';
import type { Tracker } from '../../app/tracker';
import { paragraphs } from '../../format/write/records';
import { isAcceptor } from '../../model/acceptor';
import { describeDoubt } from '../../model/basis';
import type { MapEntry } from '../../model/effort';
import { Blocked } from '../../model/errors';
import { checkExitGate } from '../../model/exit-gate';
import { missingStatements, shownRoute, whyNotApprovable } from '../../model/finishing';
import { Route } from '../../model/route';
import { STATEMENTS, type Statement } from '../../model/shown-route';
import { askChoice, type Ask } from './at-terminal';
import { describeRoute } from './proposal-text';

interface Sitting {
  ask: Ask;
  person: string;
  read: () => Promise<Route>;
  perform: <Input>(operation: Operation<Input>, input: Input) => Promise<Completion>;
}

/** The end of a sitting in which the person chose more work. */
const moreWork = (completion: Completion): Completion => ({
  ...completion,
  message: `${completion.message} Review the map again once no ticket is left.`,
});

async function settleFog({ ask, perform }: Sitting, { text: fog, plain, title }: MapEntry) {
  const choice = await askChoice(ask, `Fog: ${plain}\nType [t]icket, [d]rop or [r]ule out, or nothing to stop: `, [
    'ticket',
    'drop',
    'rule out',
  ]);
  if (choice === 'ticket') {
    const named = (await ask(`Its title, or nothing for “${title}”: `)) || title;
    const ticket = { title: named, question: plain, type: 'DECISION' as const, blockers: [] };
    return moreWork(await perform(graduateFog, { fog, tickets: [ticket] }));
  }
  if (choice === 'drop') await perform(dropFog, { fog });
  else if (choice === 'rule out') await perform(ruleOutFog, { fog, reason: await ask('Why is it out of scope? ') });
  else throw new Blocked(`The fog “${title}” is left as it was, so the route is not approved.`);
  return undefined;
}

async function checkDoubts({ ask, perform }: Sitting, route: Route) {
  for (const doubted of route.effort.tickets.filter((ticket) => route.canStillHold(ticket))) {
    const doubts = route.doubtsAbout(doubted).map((doubt) => paragraphs(describeDoubt(doubt), doubt.blocker.answer));
    const choice = await askChoice(
      ask,
      paragraphs(
        `In doubt, “${doubted.title}”: ${doubted.answer}`,
        ...doubts,
        'Type [h]olds or [r]eopen, or nothing to hand it off as stale:',
      ) + ' ',
      ['holds', 'reopen'],
    );
    if (choice === 'holds') await perform(stillHolds, { ticket: doubted.handle });
    else if (choice === 'reopen') return moreWork(await perform(reopen, { ticket: doubted.handle }));
  }
  return undefined;
}

async function askFor({ ask, person }: Sitting, name: Statement): Promise<string[]> {
  const { label, question } = STATEMENTS[name];
  const hint = name === 'acceptor' ? ` Type a name, or “me” for ${person}.` : '';
  const first = await ask(`${label}. ${question}${hint} `);
  if (first === '') throw new Blocked(`${label} is still not stated, so the route is not approved.`);
  if (name === 'acceptor') return [/^me$/i.test(first) ? person : first];
  const entries = [first];
  if (name === 'destination' || /^none\.?$/i.test(first)) return entries;
  for (let more; (more = await ask('Another, or nothing to go on: '));) entries.push(more);
  return entries;
}

export async function finishAtTerminal(tracker: Tracker, person: string, ask: Ask): Promise<Completion> {
  const sitting: Sitting = {
    ask,
    person,
    read: async () => new Route(await tracker.read()),
    perform: (operation, input) => execute(tracker, { kind: 'person', name: person }, operation, input),
  };
  const { read, perform } = sitting;
  const first = await read();
  const reopened = await checkDoubts(sitting, first);
  if (reopened) return reopened;
  for (const patch of first.effort.fog) {
    const ticketed = await settleFog(sitting, patch);
    if (ticketed) return ticketed;
  }
  for (const name of missingStatements((await read()).effort))
    await perform(stateMissing, { typed: { [name]: await askFor(sitting, name) } });

  const route = await read();
  const obstacle = whyNotApprovable(route);
  if (obstacle) throw new Blocked(obstacle);
  const isApproved = checkExitGate(route).readiness.met;
  if (!isApproved && !isAcceptor(route.effort, person)) {
    const message = `The route waits for ${route.effort.acceptor ?? ''}, who alone can approve it. You are ${person}.`;
    return { outcome: 'BLOCKED', message };
  }
  const question = isApproved ? 'It is approved. Hand it off?' : `Approve this route as ${person}, and hand it off?`;
  const choices = 'Type [y]es for a spec, [c]omplete if it needs none, or nothing to leave it: ';
  const choice = await ask(`\n${paragraphs(...describeRoute(route, true))}\n\n${question} ${choices}`);
  if (!/^(?:y(?:es)?|c(?:omplete)?)$/i.test(choice)) throw new Blocked('The route is not handed off.');
  const outcome = /^y/i.test(choice) ? 'READY_FOR_SPEC' : 'DESTINATION_COMPLETE_WITHOUT_SPEC';
  return perform(finish, { seen: shownRoute(route), typed: {}, outcome });
}
