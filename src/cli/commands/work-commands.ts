/** The commands that take one ticket from a claim to an outcome. */
import { findTicket } from '../../app/find-ticket';
import { execute } from '../../app/operation';
import { tickCriterion } from '../../app/operations/build';
import { claim, release } from '../../app/operations/claim';
import { conclude } from '../../app/operations/conclude';
import { decide } from '../../app/operations/decide';
import { accept, proposedOutcome } from '../../app/operations/review';
import { restBinding } from '../../dispatch/actions';
import { workerRequest } from '../../dispatch/assignment';
import { DISPATCH_OWNER } from '../../dispatch/binding';
import { handInReport } from '../../dispatch/report';
import { readOutcome } from '../../format/packets/outcome-packets';
import { routeDigest } from '../../model/digest';
import { Blocked, InputError, messageOf } from '../../model/errors';
import type { Outcome } from '../../model/outcome';
import { isBuild } from '../../model/spec';
import { oneLine } from '../../model/words';
import { findClaimed, findTalk, requireOnlyDispatch, type ClaimInput } from './claimed';
import { command, dispatch, map, ticket, type Call, type Command, type Reply } from './command';
import { completionReply, executeAsCaller, perform } from './perform';
import { reviewAtTerminal, reviewInClient } from './review';
import { openRealMap } from './worker-copy';

const token = { about: 'The claim’s token' } as const;
const anyTicket = { ...ticket, required: false } as const;
const claimed = { map: { ...map, required: false }, ticket: anyTicket, token, dispatch } as const;

type HandedIn = ClaimInput & { propose?: boolean };

async function concludeClaim(input: HandedIn, given: Outcome, { services }: Call) {
  const held = await findClaimed(input, services);
  const { actor, ...standing } = held.standing;
  const outcome = given.kind === 'readiness' ? { ...given, route: routeDigest(held.route.effort) } : given;
  const request = { ...standing, onlyProposes: input.propose === true, outcome };
  return { held, completion: await execute(held.tracker, actor, conclude, request) };
}

async function reportAsWorker(input: HandedIn, dispatchId: string, outcome: Outcome, { services }: Call) {
  requireOnlyDispatch(input);
  const talk = await findTalk(dispatchId, services);
  if (talk) {
    const { handInFromTalk } = await import('../../runners/builtin/talks');
    return { held: undefined, completion: await handInFromTalk(talk.session, outcome, (at) => services.openMap(at)) };
  }
  const { completion, assignment } = await handInReport(
    await services.dispatcher(),
    dispatchId,
    outcome,
    input.propose,
  );
  return { held: assignment && { ...assignment, standing: workerRequest(assignment) }, completion };
}

async function handIn(input: HandedIn, outcome: Outcome, call: Call): Promise<Reply> {
  const { held, completion } = await (input.dispatch === undefined
    ? concludeClaim(input, outcome, call)
    : reportAsWorker(input, input.dispatch, outcome, call));
  if (!held || completion.recorded !== 'proposal' || completion.outcome !== 'BLOCKED')
    return completionReply(completion);
  const message = `${completion.message} They can do so in the editor, or with wayfinder review.`;
  return completionReply(await reviewInClient(held, { ...completion, message }, call));
}

function readResult(given: unknown): Outcome {
  try {
    return readOutcome(given);
  } catch (error) {
    throw new InputError(`${messageOf(error)} The show command gives the form of a ticket’s result.`);
  }
}

/** A person ends a claim that has no token. If it was the dispatcher's, the ledger is told, as it is in the editor. */
async function releaseWithoutToken(location: string, name: string | undefined, call: Call): Promise<Reply> {
  if (name === undefined) throw new InputError('Give the claim’s --token, or name the ticket.');
  const tracker = await call.services.openMap(location);
  const { handle } = findTicket(await tracker.read(), name);
  const completion = await executeAsCaller(call, tracker, release, { ticket: handle, claim: {} });
  const dispatcher = await call.services.dispatcher();
  for (const binding of await dispatcher.ledger.bindings())
    if (binding.map === tracker.location && binding.handle === handle) await restBinding(dispatcher, binding);
  return completionReply(completion);
}

export const WORK_COMMANDS: Record<string, Command> = {
  show: command({
    summary: 'Show a ticket with the destination, its blockers’ answers, and how to work it.',
    inputs: { map: claimed.map, ticket: anyTicket, dispatch },
    readOnly: true,
    run: async (input, call) => (await import('./show')).show(input, call),
  }),
  claim: command({
    summary: 'Claim the named ticket, or the first on the frontier.',
    onlyAdds: true,
    inputs: {
      map,
      ticket: anyTicket,
      owner: { about: 'Who is claiming it', required: true },
      renew: { about: 'The token of your own claim, to renew it' },
    },
    step: 'claim',
    async run({ map: location, ticket: name, owner, renew }, { services }) {
      if (oneLine(owner) === DISPATCH_OWNER) throw new InputError('That name is the dispatcher’s. Give your own.');
      const own =
        renew === undefined ? undefined : await findClaimed({ map: location, ticket: name, token: renew }, services);
      if (own && own.ticket.claim?.token !== renew)
        throw new Blocked(`“${own.ticket.title}” is not claimed with that token.`);
      const input = own ? { ticket: own.ticket.handle, owner, replaces: { token: renew } } : { ticket: name, owner };
      const tracker = own?.tracker ?? (await openRealMap(location, services));
      const held = await execute(tracker, { kind: 'agent', name: owner }, claim, input);
      return {
        json: { handle: held.ticket.handle, token: held.token },
        text: () => `${held.message} Token: ${held.token}`,
      };
    },
  }),
  resolve: command({
    summary: 'Hand in a claimed ticket’s result. It closes the ticket, or is kept as a proposal for a person.',
    onlyAdds: true,
    inputs: {
      ...claimed,
      result: { about: 'The result, in the form that show gives', kind: 'document', required: true },
      propose: {
        about: 'Keep it as a proposal even where you may close the ticket, as for an unverified finding',
        kind: 'flag',
      },
    },
    step: 'outcome',
    run: (input, call) => handIn(input, readResult(input.result), call),
  }),
  'check-off': command({
    summary: 'Tick a criterion of a build ticket. That never closes it.',
    idempotent: true,
    inputs: {
      map,
      ticket,
      criterion: { about: 'Its words, or its place in the list from 1', positional: true, required: true },
      undo: { about: 'Untick it', kind: 'flag' },
    },
    async run({ map: location, ticket: name, criterion, undo }, call) {
      const tracker = await openRealMap(location, call.services);
      const found = findTicket(await tracker.read(), name);
      const texts = isBuild(found) ? found.criteria.map(({ text }) => text) : [];
      const text = texts.includes(criterion) ? criterion : (texts[Number(criterion) - 1] ?? criterion);
      const input = { ticket: found.handle, text, isDone: !undo };
      return completionReply(await executeAsCaller(call, tracker, tickCriterion, input));
    },
  }),
  block: command({
    summary: 'Mark a claimed ticket blocked, and release it.',
    onlyAdds: true,
    inputs: { ...claimed, reason: { about: 'What blocks it, or a checklist for a person', required: true } },
    step: 'outcome',
    run: (input, call) => handIn(input, { kind: 'blocked', reason: input.reason }, call),
  }),
  defer: command({
    summary: 'Defer a claimed ticket. Its dependents keep waiting.',
    onlyAdds: true,
    inputs: {
      ...claimed,
      reason: { about: 'Why it can wait', required: true },
      'non-blocking': { about: 'Propose to the acceptor that the route goes on without it', kind: 'flag' },
    },
    step: 'outcome',
    run: (input, call) =>
      handIn(
        input,
        { kind: 'deferred', reason: input.reason, non_blocking: input['non-blocking'] ?? false, owner: '' },
        call,
      ),
  }),
  'require-prototype': command({
    summary: 'Leave a claimed decision open, waiting for a new prototype ticket.',
    onlyAdds: true,
    inputs: {
      ...claimed,
      question: { about: 'The one question for the prototype', required: true },
      branch: { about: 'LOGIC or UI', required: true },
    },
    step: 'outcome',
    run(input, call) {
      const branch = (['LOGIC', 'UI'] as const).find((known) => known === input.branch.toUpperCase()) ?? '';
      return handIn(input, { kind: 'prototype-required', question: input.question, branch }, call);
    },
  }),
  release: command({
    summary: 'Give up your own claim, with no outcome. A person at a terminal can release one that has no token.',
    idempotent: true,
    inputs: { map, ticket: anyTicket, token },
    step: 'release',
    async run(input, call) {
      if (input.token === undefined) return releaseWithoutToken(input.map, input.ticket, call);
      const { tracker, ticket: held } = await findClaimed(input, call.services);
      return completionReply(await executeAsCaller(call, tracker, release, { ticket: held.handle, claim: input }));
    },
  }),
  verify: command({
    summary: 'Accept another agent’s proposed finding, once you have inspected its sources.',
    onlyAdds: true,
    inputs: { map, ticket, owner: { about: 'Who verified it', required: true } },
    step: 'outcome',
    async run(input, { services }) {
      const name = oneLine(input.owner);
      if (name === '') throw new InputError('Name who verified it.');
      const tracker = await services.openMap(input.map);
      const found = findTicket(await tracker.read(), input.ticket);
      if (!found.proposal || proposedOutcome(found).kind !== 'evidence')
        throw new Blocked(`“${found.title}” has no proposed finding to verify.`);
      const review = { ticket: found.handle, proposal: found.proposal, inspected: true };
      return completionReply(await execute(tracker, { kind: 'agent', name }, accept, review));
    },
  }),
  review: command({
    summary: 'As a person at a terminal, review a proposal, or approve a finished route and hand it off.',
    inputs: { map, ticket: { ...anyTicket, about: `${ticket.about}. By default, the first that has a proposal` } },
    commandLineOnly: true,
    run: reviewAtTerminal,
  }),
  decide: command({
    summary: 'As a person at a terminal, record your own decision in one step.',
    inputs: {
      map,
      ticket,
      value: { about: 'What you decide', positional: true, required: true },
      why: { about: 'Your reason', required: true },
      constraints: { about: 'What it requires or forbids in later work. “same” keeps the former answer’s' },
    },
    commandLineOnly: true,
    run: (input, call) => perform(call, input.map, decide, input),
  }),
};
