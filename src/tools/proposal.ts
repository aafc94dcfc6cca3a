import { readProposal } from '../format/outcome-packets';
import { toYaml } from '../format/packets';
import { paragraphs } from '../format/records';
import { handlerFor } from '../model/closing-gate';
import type { Effort } from '../model/effort';
import { looseEnds } from '../model/handoff-packet';
import type { Outcome } from '../model/outcome';
import { describeStatus, type Ticket } from '../model/ticket';
import { concludeTicket } from '../workflow/advance';
import type { Completion } from '../workflow/completion';
import type { Tracker } from '../workflow/tracker';

const ANSWER_FIELDS: Partial<Record<Outcome['kind'], string>> = {
  decision: 'value',
  evidence: 'finding',
  prototype: 'accepted_decision',
  prerequisite: 'done',
};

/** A stored proposal, as it is put to a person. */
export class Proposal {
  readonly outcome: Outcome;
  private readonly field: string | undefined;

  constructor(
    private readonly effort: Effort,
    readonly ticket: Ticket,
  ) {
    this.outcome = readProposal(ticket.proposal, handlerFor(ticket) ?? 'decision');
    this.field = ANSWER_FIELDS[this.outcome.kind];
  }

  /** The part that they may put in their own words. */
  get answer(): string | undefined {
    return this.field && this.outcome[this.field as keyof Outcome];
  }

  get message(): string {
    const { effort, ticket, outcome } = this;
    const details = Object.entries(outcome).filter(
      ([key, value]) => !['kind', 'route', 'owner'].includes(key) && String(value) !== '',
    );
    const route = () => [
      `Destination: ${effort.destination}`,
      ...effort.outOfScope.map(({ text }) => `Out of scope: ${text}`),
      ...looseEnds(effort).map((loose) => `The route goes on without “${loose.title}” (${describeStatus(loose)}).`),
    ];
    return paragraphs(
      `Wayfinder: ${ticket.title}`,
      ticket.question,
      `The proposed result is of kind ${outcome.kind}.`,
      details.length > 0 && toYaml(Object.fromEntries(details)).trimEnd(),
      ...(outcome.kind === 'readiness' ? route() : []),
    );
  }

  asAccepted(by: string, answer: string | undefined): Outcome {
    const { outcome, field } = this;
    return { ...outcome, ...('owner' in outcome && { owner: by }), ...(field && answer && { [field]: answer }) };
  }

  accept(tracker: Tracker, name: string, outcome: Outcome, worktree?: string): Promise<Completion> {
    const { handle, proposal } = this.ticket;
    return concludeTicket(
      tracker,
      { handle, actor: { kind: 'person', name }, by: { proposal }, seen: this.ticket, worktree },
      outcome,
    );
  }
}
