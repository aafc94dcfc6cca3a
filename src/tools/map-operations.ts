import { map, operation, ticket, type Operation } from './operation';

const fog = { about: 'The fog entry’s words', positional: true, required: true } as const;
const blocker = { about: 'A ticket that must finish first', kind: 'list' } as const;
const question = { about: 'The one question that the new ticket answers' } as const;
const DRAFTS = 'each with title, question, type (DECISION, EVIDENCE, PROTOTYPE or PREREQUISITE) and blockers (titles)';

const shaping = () => import('./shaping');

export const MAP_OPERATIONS: Record<string, Operation> = {
  chart: operation({
    summary: 'Create a map. It claims nothing.',
    inputs: {
      plan: {
        about: `A grill-route-v1 packet, or YAML or JSON with name, destination, acceptor (their git user.name, or GitHub login) and notes; the lists scope, acceptance, fog and outOfScope; decisions that the user has already made, each with its exact value; and tickets, ${DRAFTS}`,
        kind: 'document',
        required: true,
      },
      home: {
        about:
          'Where to keep it: .hermes/wayfinder, .scratch, or a GitHub repository’s URL. By default, like the project’s other maps',
      },
      preview: { about: 'Show what would be written, and write nothing', kind: 'flag' },
    },
    step: 'chart',
    run: async (input, call) => (await shaping()).chart(input, call),
  }),
  'add-ticket': operation({
    summary: 'Add a ticket for one precise question.',
    inputs: {
      map,
      title: { about: 'Its title', required: true },
      question,
      type: { about: 'DECISION (the default), EVIDENCE, PROTOTYPE or PREREQUISITE' },
      mode: { about: 'HITL needs a person, and AFK does not. Only EVIDENCE is AFK by default' },
      blocker,
    },
    run: async (input, call) => (await shaping()).addTicket(input, call),
  }),
  'set-blockers': operation({
    summary: 'Replace a ticket’s blockers. With none given, it has none.',
    inputs: { map, ticket: { ...ticket, required: true }, blocker },
    run: async (input, call) => (await shaping()).setBlockers(input, call),
  }),
  reopen: operation({
    summary: 'Open a blocked or deferred ticket again, keeping its reason as history.',
    inputs: { map, ticket: { ...ticket, required: true } },
    run: async (input, call) => (await shaping()).reopen(input, call),
  }),
  supersede: operation({
    summary: 'Mark a ticket superseded, keeping its history, and list what rested on it.',
    inputs: {
      map,
      ticket: { ...ticket, required: true },
      reason: { about: 'Why it no longer holds', required: true },
      successor: { about: 'The ticket that takes its place' },
      title: { about: 'The title of a new ticket to take its place' },
      question,
    },
    run: async (input, call) => (await shaping()).supersede(input, call),
  }),
  'add-fog': operation({
    summary: 'Note something in scope that is too unclear to be a ticket.',
    inputs: { map, fog },
    run: async (input, call) => (await shaping()).addFog(input, call),
  }),
  'graduate-fog': operation({
    summary: 'Turn a fog entry into tickets, and remove it.',
    inputs: {
      map,
      fog,
      tickets: { about: `YAML or JSON with a list called tickets, ${DRAFTS}`, kind: 'document', required: true },
    },
    run: async (input, call) => (await shaping()).graduateFog(input, call),
  }),
  'rule-out-fog': operation({
    summary: 'Move a fog entry to Out of scope.',
    inputs: { map, fog, reason: { about: 'Why, and on whose word', required: true } },
    run: async (input, call) => (await shaping()).ruleOutFog(input, call),
  }),
  'set-boundaries': operation({
    summary: 'Add to what the map says about its scope, acceptance and out of scope, or name its acceptor.',
    inputs: {
      map,
      scope: { about: 'Something that the user has put in scope', kind: 'list' },
      acceptance: { about: 'How they will know that the destination is reached', kind: 'list' },
      'out-of-scope': { about: 'Something that they have ruled out, or “none”', kind: 'list' },
      acceptor: { about: 'Who approves the route, where the map names nobody: their git user.name, or GitHub login' },
    },
    run: async (input, call) => (await shaping()).setBoundaries(input, call),
  }),
  reconcile: operation({
    summary: 'Finish what was interrupted, and bring the map into line with its tickets.',
    inputs: { map },
    run: async (input, call) => (await shaping()).reconcile(input, call),
  }),
  'hand-off': operation({
    summary: 'Save the handoff packet. It starts nothing.',
    inputs: { map, outcome: { about: 'READY_FOR_SPEC (the default), DESTINATION_COMPLETE_WITHOUT_SPEC or BLOCKED' } },
    run: async (input, call) => (await shaping()).handOff(input, call),
  }),
};
