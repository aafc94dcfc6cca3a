import { isAcceptor } from './acceptor';
import { isSameRoute } from './digest';
import { seriesOf, type Effort } from './effort';
import { awaitsOnlyReadiness, checkExitGate } from './exit-gate';
import type { Outcome, OutcomeOf, Resolution } from './outcome';
import type { Route } from './route';
import { isKnownType, describeType, type Ticket } from './ticket';
import { idKey } from './ticket-id';

export interface Actor {
  /** A `worker` is an agent that the dispatcher started. */
  kind: 'person' | 'agent' | 'worker';
  name: string;
  /** The user has chosen to let research close itself. */
  closesOwnResearch?: boolean;
  /** What the person has just agreed that this agent may do, in the words that they were shown. */
  agreedTo?: string;
}

export type FieldErrors = Record<string, string>;

/** The ticket's type, and nothing else, picks the handler. */
export function handlerFor(ticket: Ticket): Resolution['kind'] | undefined {
  if (ticket.isReadinessGate) return 'readiness';
  if (ticket.type === 'BUILD') return 'build';
  return isKnownType(ticket.type) ? (ticket.type.toLowerCase() as Lowercase<typeof ticket.type>) : undefined;
}

export function outcomesFor(ticket: Ticket): Outcome['kind'][] {
  const handler = handlerFor(ticket);
  if (!handler) return [];
  return handler === 'decision'
    ? [handler, 'deferred', 'blocked', 'prototype-required']
    : [handler, 'deferred', 'blocked'];
}

export function whyWrongHandler(ticket: Ticket, outcome: Outcome): string | undefined {
  if (outcomesFor(ticket).includes(outcome.kind)) return undefined;
  if (!handlerFor(ticket)) return `“${ticket.title}” needs a type before it is advanced.`;
  const type = ticket.isReadinessGate ? 'readiness' : describeType(ticket);
  return `“${ticket.title}” is a ticket of type ${type}, which cannot end with a result of kind ${outcome.kind}.`;
}

export function finishesTicket(outcome: Outcome): boolean {
  return outcome.kind === 'deferred'
    ? outcome.non_blocking
    : outcome.kind !== 'blocked' && outcome.kind !== 'prototype-required';
}

/** Where this is false, the outcome is kept as a proposal for a person. */
export function mayRecord(actor: Actor, ticket: Ticket, outcome: Outcome): boolean {
  if (actor.kind === 'person' || !finishesTicket(outcome) || outcome.kind === 'build') return true;
  if (ticket.mode === 'HITL' || outcome.kind === 'deferred') return false;
  return outcome.kind !== 'evidence' || actor.kind === 'agent' || actor.closesOwnResearch === true;
}

/** What the outcome lacks, by field. A proposal meets the same gate, except that nobody has verified it yet. */
export function checkOutcome(
  route: Route,
  ticket: Ticket,
  outcome: Outcome,
  actor: Actor,
  isProposal = !mayRecord(actor, ticket, outcome),
): FieldErrors {
  const errors = missingFields(outcome);
  const need = needInto(errors);
  const needAcceptor = (owner: string, what: string) => {
    const { acceptor, hasAccounts } = route.effort;
    need('owner', acceptor !== null, `The map names no product acceptor, who alone may ${what}.`);
    const isThem = isAcceptor(route.effort, owner) && (!hasAccounts || isAcceptor(route.effort, actor.name));
    need('owner', isProposal || isThem, `Only the product acceptor, ${acceptor ?? ''}, may ${what}.`);
  };
  if (outcome.kind === 'evidence') checkVerification(outcome, actor, isProposal, need);
  if (outcome.kind === 'readiness') {
    const gate = checkExitGate(route);
    needAcceptor(outcome.owner, 'approve the route');
    need('route', awaitsOnlyReadiness(gate), Object.values(gate).find(({ met }) => !met)?.reason ?? '');
    need(
      'route',
      isSameRoute(route.effort, outcome.route),
      'The route has changed since it was shown. Look at it again.',
    );
  }
  if (outcome.kind === 'deferred') {
    need('non_blocking', !(outcome.non_blocking && ticket.isReadinessGate), 'Readiness always blocks the handoff.');
    need(
      'non_blocking',
      !(outcome.non_blocking && ticket.type === 'BUILD'),
      'A build ticket never holds up the route. To go on without it, rule it out.',
    );
    if (outcome.non_blocking && ticket.type !== 'BUILD') needAcceptor(outcome.owner, 'defer a ticket as non-blocking');
  }
  if ('ticket_handle' in outcome) {
    need('ticket_handle', outcome.ticket_handle, `The packet must name its ticket, ${ticket.handle}.`);
    const misaddressed = whyMisaddressed(route.effort, ticket, outcome.ticket_handle);
    if (misaddressed) need('ticket_handle', false, misaddressed);
  }
  return errors;
}

/** The part of the gate that needs no map. */
export function missingFields(outcome: Outcome): FieldErrors {
  const errors: FieldErrors = {};
  const need = needInto(errors);
  switch (outcome.kind) {
    case 'decision':
      need('value', outcome.value, 'Say what was decided.');
      need('owner', outcome.owner, 'Name the person who decided.');
      need('rationale', outcome.rationale, 'Say why.');
      break;
    case 'evidence':
      checkEvidence(outcome, need);
      break;
    case 'prototype':
      checkPrototype(outcome, need);
      break;
    case 'prerequisite':
      need('done', outcome.done, 'Say what was done.');
      need('evidence', outcome.evidence, 'Give something that can be observed to show that it is done.');
      if (outcome.side_effects)
        need('authority', outcome.authority, 'Work with side effects needs a record of who authorised it.');
      break;
    case 'build':
      need('done', outcome.done, 'Say what was done.');
      need('evidence', outcome.evidence, 'Give something that can be observed to show that it is done.');
      break;
    case 'readiness':
      break;
    case 'deferred':
      need('reason', outcome.reason, 'Say why it is deferred.');
      break;
    case 'blocked':
      need('reason', outcome.reason, 'Say what blocks it, or give the checklist that someone must follow.');
      break;
    case 'prototype-required':
      need('question', outcome.question, 'Give the one question that the prototype must answer.');
      need('branch', outcome.branch, 'Say whether it is about LOGIC or UI.');
  }
  return errors;
}

type Need = (field: string, present: string | boolean, message: string) => void;

function needInto(errors: FieldErrors): Need {
  return (field, present, message) => {
    const has = typeof present === 'string' ? present.trim() !== '' : present;
    if (!has) errors[field] ??= message;
  };
}

const anyOf = (items: string[]) => items.some((item) => item.trim() !== '');

function checkEvidence(packet: OutcomeOf<'evidence'>, need: Need): void {
  need('finding', packet.finding, 'Say what was found.');
  need('confidence', packet.confidence, 'Say how sure the finding is.');
  if (!anyOf(packet.primary_source_handles)) {
    need('primary_source_handles', packet.confidence !== 'Confirmed', 'A confirmed finding needs a primary source.');
    need(
      'contradictions_or_limitations',
      anyOf(packet.contradictions_or_limitations),
      'With no primary source, state the limitation.',
    );
  }
  const checkedAt = packet.freshness_checked_at.trim();
  need(
    'freshness_checked_at',
    /^\d{4}-\d\d-\d\d/.test(checkedAt) && !Number.isNaN(Date.parse(checkedAt)),
    'Give the date when the sources were checked, such as 2026-05-03.',
  );
}

function checkVerification(packet: OutcomeOf<'evidence'>, actor: Actor, isProposal: boolean, need: Need): void {
  const { parent_verification: state } = packet;
  const wayOut = actor.kind === 'agent' && state !== 'failed' ? ' To leave that to someone else, propose it.' : '';
  need(
    'parent_verification',
    state === 'passed' || (isProposal && state !== 'failed'),
    `The sources must be inspected, and found to support the finding.${wayOut}`,
  );
}

function checkPrototype(packet: OutcomeOf<'prototype'>, need: Need): void {
  need('branch', packet.branch, 'Say whether it is about LOGIC or UI.');
  need('artifact_handle', packet.artifact_handle, 'Say where the prototype is. Prose alone cannot close this ticket.');
  need('run_command_or_url', packet.run_command_or_url, 'Say how to run it.');
  need(
    'smoke_verification',
    packet.smoke_verification === 'passed',
    'The prototype must have been run, and have worked.',
  );
  need('human_owner', packet.human_owner, 'Name the person who tried it.');
  need('human_reaction', packet.human_reaction, 'Record what they made of it.');
  need('accepted_decision', packet.accepted_decision, 'Say what was decided.');
}

/** `mapHandle` is the map's path in its checkout. Without it, the folders before the ticket's handle are not compared. */
export function whyMisaddressed(effort: Effort, ticket: Ticket, written: string, mapHandle = ''): string | undefined {
  const folder = ticket.handle.includes('://') ? '' : mapHandle.slice(0, mapHandle.lastIndexOf('/') + 1);
  const name = written.trim().replaceAll('\\', '/').replace(/^\.\//, '');
  return namesTicket(effort, name, ticket, `/${folder}${ticket.handle}`)
    ? undefined
    : `The packet is for “${written}”, not for ${ticket.handle}.`;
}

function namesTicket(effort: Effort, name: string, ticket: Ticket, path: string): boolean {
  // A worker's absolute path leads through its own copy of the checkout.
  if (path.endsWith(`/${name}`) || name.endsWith(path)) return true;
  if (ticket.aliases.includes(name)) return true;
  return (
    idKey(name) === idKey(ticket.id) &&
    seriesOf(effort, ticket).every((other) => other === ticket || idKey(other.id) !== idKey(name))
  );
}
