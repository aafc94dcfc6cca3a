/** The JSON schemas that the MCP tools advertise for a result, a plan and tickets. The packet readers enforce them. */
import { z } from 'zod';
import { acceptedDecisionSchema, chartInputSchema, draftTicketSchema } from '../model/chart-input';
import { doubtSchema, followUpsSchema, sharpenedFogSchema } from '../model/follow-ups';
import { outcomeSchema, type Outcome, type OutcomeOf } from '../model/outcome';
import { proposedBuildSchema, proposedSpecSchema } from '../model/spec-draft';

type JsonSchema = z.core.JSONSchema.JSONSchema;
type Descriptions<Fields> = Record<keyof Fields, string>;

const OUTPUTS = {
  durable_context_handles: 'Files that later sessions need, which must be in the project’s checkout',
  disposable_handles: 'Intermediate files that nothing depends on',
  implementation_handles: 'Code that could be built on, though this ticket does not authorise that',
};
const PACKET = {
  outcome: 'RESOLVED (the default), BLOCKED, or RECONCILE_REQUIRED while durable context is not yet in the checkout',
  ticket_handle: 'The claimed ticket’s handle, which is the default',
  question: 'The question that was answered. By default, the ticket’s',
};
const BRANCH = 'Whether the prototype is about logic or about the interface';
const REJECTED = 'Each option that was turned down, with why';

const FOLLOW_UPS = 'What this answer changes on the map. A person chooses which to keep';

const RESULTS: { [Kind in Outcome['kind']]: Descriptions<OutcomeOf<Kind>> } = {
  decision: {
    kind: 'A person’s choice on a DECISION ticket',
    value: 'What the person chose, in their words, with any conditions',
    owner: 'The person’s name',
    rationale: 'Why they chose it',
    evidence: 'The evidence and assumptions that it rests on',
    constraints: 'What it requires or forbids in later work',
    rejected_alternatives: REJECTED,
    follow_ups: FOLLOW_UPS,
  },
  evidence: {
    kind: 'The finding of an EVIDENCE ticket',
    ...PACKET,
    finding: 'The answer, or what blocks it',
    confidence: 'How sure the finding is',
    primary_source_handles: 'The URLs, paths or git refs of the primary sources that you opened',
    secondary_source_handles: 'The same for secondary sources',
    contradictions_or_limitations: 'What disagrees, and what you could not check',
    freshness_checked_at: 'When you checked the sources, as YYYY-MM-DD',
    artifact_handle: 'A file with your notes, if there is one',
    ...OUTPUTS,
    parent_verification: 'passed once the sources are inspected, else pending',
    follow_ups: FOLLOW_UPS,
  },
  prototype: {
    kind: 'What a person decided after trying the prototype of a PROTOTYPE ticket',
    ...PACKET,
    branch: BRANCH,
    artifact_handle: 'The prototype’s path, URL or git ref',
    run_command_or_url: 'How to run it',
    smoke_verification: 'Whether it worked when you ran it',
    human_owner: 'Who tried it',
    human_reaction: 'What they said',
    accepted_decision: 'What they chose',
    rejected_alternatives: REJECTED,
    rationale: 'Why they chose it',
    constraints_and_negative_requirements: 'What later work must do, and must not',
    ...OUTPUTS,
    prototype_evidence_handles: 'Screenshots or traces that show the variants',
    implementation_authority: 'none, unless building on the prototype was authorised separately',
    follow_ups: FOLLOW_UPS,
  },
  prerequisite: {
    kind: 'The finished task of a PREREQUISITE ticket',
    done: 'What was done',
    evidence: 'How someone else can see that it is done',
    side_effects: 'Whether the work had side effects. Describe them in done',
    authority: 'Who agreed to the side effects',
    ...OUTPUTS,
    follow_ups: FOLLOW_UPS,
  },
  build: {
    kind: 'The finished work of a BUILD ticket',
    done: 'What was built',
    evidence: 'How someone else can see that it meets each criterion',
  },
  readiness: {
    kind: 'A proposal that the product acceptor approve the route',
    owner: 'The product acceptor’s name',
    rationale: 'Any reason that they gave',
    route: 'Leave it out: Wayfinder records which route was shown',
  },
  deferred: {
    kind: 'The ticket can wait',
    reason: 'Why it can wait',
    non_blocking: 'Propose to the acceptor that the route goes on without it',
    owner: 'The product acceptor’s name, for a non-blocking deferral',
  },
  blocked: { kind: 'The ticket cannot be finished now', reason: 'What blocks it, or a checklist for a person' },
  'prototype-required': {
    kind: 'The person cannot decide without trying something',
    question: 'The one question for the prototype',
    branch: BRANCH,
  },
};

function described(
  { shape }: z.ZodObject,
  descriptions: Record<string, string>,
  required: string[],
  items: Record<string, JsonSchema> = {},
): JsonSchema {
  const properties = Object.entries<z.ZodType>(shape).map(([key, field]): [string, JsonSchema] => {
    if (key === 'follow_ups') return [key, { ...items[key], description: descriptions[key] }];
    const { type, items: ownItems, enum: choices, const: only } = z.toJSONSchema(field, { io: 'input' });
    const allowed = only === undefined ? choices?.filter(Boolean) : [only];
    return [key, { type, enum: allowed, items: items[key] ?? ownItems, description: descriptions[key] }];
  });
  return { type: 'object', properties: Object.fromEntries(properties), required, additionalProperties: false };
}

const ticket = described(
  draftTicketSchema,
  {
    title: 'A short name for the ticket',
    question: 'The one precise question that it answers. By default, its title',
    type: 'DECISION (the default) is a person’s choice, EVIDENCE a fact to find, PROTOTYPE something to try, PREREQUISITE a task',
    mode: 'HITL needs a person, and AFK does not. Only EVIDENCE is AFK by default',
    blockers: 'The titles of the tickets that must finish first',
  } satisfies Descriptions<typeof draftTicketSchema.shape>,
  ['title'],
);

const followUps = described(
  followUpsSchema,
  {
    tickets: 'New precise questions',
    fog: 'What is newly in view, but too unclear to be a ticket',
    cleared_fog: 'The map’s fog that is now answered, or is now tickets',
    sharpened_fog: 'The map’s fog that can now be put more clearly',
    doubts: 'Tickets that may no longer hold',
  } satisfies Descriptions<typeof followUpsSchema.shape>,
  [],
  {
    tickets: ticket,
    sharpened_fog: described(sharpenedFogSchema, { fog: 'As the map has it', into: 'Its new wording' }, [
      'fog',
      'into',
    ]),
    doubts: described(doubtSchema, { ticket: 'Its handle', why: 'Why' }, ['ticket', 'why']),
  },
);

const decision = described(
  acceptedDecisionSchema,
  {
    title: 'What the decision was about',
    value: 'Exactly what the user decided. It is needed unless handle names a record',
    time: 'When they decided it',
    owner: 'Who decided it. By default, the acceptor',
    rationale: 'Why',
    constraints: 'What it requires or forbids in later work',
    handle: 'The path or URL of a record that already holds it',
  } satisfies Descriptions<typeof acceptedDecisionSchema.shape>,
  [],
);

const plan = described(
  chartInputSchema,
  {
    name: 'A short name for the effort',
    destination: 'Where the effort ends',
    scope: 'What it covers',
    acceptance: 'How the user will know that the destination is reached',
    acceptor: 'Who approves the route: their git user.name, or GitHub login',
    notes: 'Anything else that every later session should know',
    decisions: 'Only what the user has already decided',
    tickets: 'The precise questions that are open',
    fog: 'What is in scope, but too unclear to be a ticket',
    outOfScope: 'What is left out on purpose, or the one entry “none”',
  } satisfies Descriptions<typeof chartInputSchema.shape>,
  ['name', 'destination'],
  { decisions: decision, tickets: ticket },
);

const spec = described(
  proposedSpecSchema,
  { title: 'A short name', body: 'The Markdown below the title. It links each decision and quotes its constraints' },
  ['title', 'body'],
);

const build = described(
  proposedBuildSchema,
  {
    title: 'A short name, unlike any other',
    what_to_build: 'What works once it is done, as Markdown',
    criteria: 'What someone else can check, one line each',
    blockers: 'The titles of the build tickets that must finish first',
    decisions: 'The handles of the decisions that bind it',
  } satisfies Descriptions<typeof proposedBuildSchema.shape>,
  ['title', 'what_to_build', 'criteria'],
);

const asText = (description: string): JsonSchema => ({ type: 'string', description });

/** The alternatives for each `document` input, by its name. */
export const DOCUMENT_SCHEMAS: Partial<Record<string, JsonSchema[]>> = {
  result: [
    ...outcomeSchema.options.map((option) =>
      described(option, RESULTS[option.shape.kind.value], ['kind'], { follow_ups: followUps }),
    ),
    asText('The result as a YAML or JSON packet'),
  ],
  plan: [plan, asText('A grill-route-v1 packet, or the plan as YAML or JSON')],
  spec: [spec, asText('The whole spec as Markdown, beginning with its # title')],
  builds: [{ type: 'array', items: build }, asText('YAML or JSON with a list called tickets')],
  tickets: [{ type: 'array', items: ticket }, asText('YAML or JSON with a list called tickets')],
};
