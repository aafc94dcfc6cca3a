import { map, operation, ticket, type Operation } from './operation';

const dispatch = { about: 'A dispatched worker’s id, in place of the map, ticket and token' } as const;
const token = { about: 'The claim’s token' } as const;
const claimed = { map: { ...map, required: false }, ticket, token, dispatch } as const;

const work = () => import('./work');

export const TICKET_OPERATIONS: Record<string, Operation> = {
  show: operation({
    summary: 'Show a ticket with the destination, its blockers’ answers, and how to work it.',
    inputs: { map: claimed.map, ticket, dispatch },
    readOnly: true,
    run: async (input, call) => (await work()).show(input, call),
  }),
  claim: operation({
    summary: 'Claim the named ticket, or the first on the frontier.',
    inputs: {
      map,
      ticket,
      owner: { about: 'Who is claiming it', required: true },
      renew: { about: 'The token of your own claim, to renew it' },
    },
    step: 'claim',
    run: async (input, call) => (await work()).claim(input, call),
  }),
  resolve: operation({
    summary: 'Hand in a claimed ticket’s result. It closes the ticket, or is kept as a proposal for a person.',
    inputs: {
      ...claimed,
      result: { about: 'The result, as YAML or JSON in the form that show gives', kind: 'document', required: true },
      propose: {
        about: 'Keep it as a proposal even where you may close the ticket, as for an unverified finding',
        kind: 'flag',
      },
    },
    step: 'outcome',
    run: async (input, call) => (await work()).resolve(input, call),
  }),
  block: operation({
    summary: 'Mark a claimed ticket blocked, and release it.',
    inputs: { ...claimed, reason: { about: 'What blocks it, or a checklist for a person', required: true } },
    step: 'outcome',
    run: async (input, call) => (await work()).conclude(input, { kind: 'blocked', reason: input.reason }, call),
  }),
  defer: operation({
    summary: 'Defer a claimed ticket. Its dependents keep waiting.',
    inputs: {
      ...claimed,
      reason: { about: 'Why it can wait', required: true },
      'non-blocking': { about: 'Propose to the acceptor that the route goes on without it', kind: 'flag' },
    },
    step: 'outcome',
    run: async (input, call) =>
      (await work()).conclude(
        input,
        { kind: 'deferred', reason: input.reason, non_blocking: input['non-blocking'] ?? false, owner: '' },
        call,
      ),
  }),
  'require-prototype': operation({
    summary: 'Leave a claimed decision open, waiting for a new prototype ticket.',
    inputs: {
      ...claimed,
      question: { about: 'The one question for the prototype', required: true },
      branch: { about: 'LOGIC or UI', required: true },
    },
    step: 'outcome',
    async run(input, call) {
      const branch = (['LOGIC', 'UI'] as const).find((known) => known === input.branch.toUpperCase()) ?? '';
      return (await work()).conclude(input, { kind: 'prototype-required', question: input.question, branch }, call);
    },
  }),
  release: operation({
    summary: 'Give up your own claim, with no outcome.',
    inputs: { map, ticket, token: { ...token, required: true } },
    step: 'release',
    run: async (input, call) => (await work()).release(input, call),
  }),
  verify: operation({
    summary: 'Accept another agent’s proposed finding, once you have inspected its sources.',
    inputs: { map, ticket: { ...ticket, required: true }, owner: { about: 'Who verified it', required: true } },
    step: 'outcome',
    run: async (input, call) => (await work()).verify(input, call),
  }),
  review: operation({
    summary: 'As a person at a terminal, accept, rewrite or reject a proposal.',
    inputs: { map, ticket: { ...ticket, about: `${ticket.about}. By default, the first that has a proposal` } },
    commandLineOnly: true,
    run: async (input, call) => (await import('./review')).review(input, call),
  }),
};
