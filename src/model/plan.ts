import type { AnswerRecord } from './changes';
import { findCycles } from './cycles';
import { MAX_TICKETS } from './effort';
import { refusal } from './errors';
import type { KnownType, Mode } from './ticket';
import { titleKey } from './words';

/** A ticket that does not exist yet. Its blockers are titles from the same plan, or tickets that exist. */
export interface DraftTicket {
  title: string;
  /** The title serves where this is empty. */
  question: string;
  type: KnownType;
  mode?: Mode;
  blockers: string[];
}

/** A change that takes several writes. The map holds it until it is done, so that anyone can finish it. */
export interface Plan {
  tickets: (DraftTicket & { resolved?: AnswerRecord })[];
  purpose:
    | { kind: 'chart'; digest: string }
    | { kind: 'graduate'; fog: string }
    | { kind: 'prototype'; decision: string }
    /** With no `successor`, the plan's own ticket is the successor, if it has one. */
    | { kind: 'supersede'; ticket: string; reason: string; successor?: string };
}

export const LONGEST_TITLE = 200;

/** `taken` holds the keys of the titles in use. */
export function unusedTitle(wanted: string, taken: ReadonlySet<string>): string {
  let title = wanted;
  for (let count = 2; taken.has(titleKey(title)); count++) title = `${wanted} (${count})`;
  return title;
}

export function requireRoomFor(tickets: number): void {
  if (tickets > MAX_TICKETS)
    throw refusal('tickets', `A map holds at most ${MAX_TICKETS.toLocaleString('en')} tickets.`);
}

/** Blockers first, and otherwise as given. Refuses drafts that could not all be written. */
export function inDependencyOrder<Draft extends Pick<DraftTicket, 'title' | 'blockers'>>(
  drafts: readonly Draft[],
  exists: (blocker: string) => boolean,
): Draft[] {
  requireRoomFor(drafts.length);
  const byTitle = new Map<string, Draft>();
  const refuse = (draft: Draft, field: string, message: string) =>
    refusal(`tickets.${drafts.indexOf(draft)}.${field}`, message);
  for (const draft of drafts) {
    if (draft.title.trim() === '') throw refuse(draft, 'title', 'A ticket needs a title.');
    if (draft.title.length > LONGEST_TITLE)
      throw refuse(
        draft,
        'title',
        `A title has at most ${LONGEST_TITLE} characters; the rest belongs in the question.`,
      );
    if (byTitle.has(titleKey(draft.title))) throw refuse(draft, 'title', `Two tickets are called “${draft.title}”.`);
    byTitle.set(titleKey(draft.title), draft);
  }
  for (const draft of drafts) {
    const unknown = draft.blockers.find((blocker) => !byTitle.has(titleKey(blocker)) && !exists(blocker));
    if (unknown !== undefined)
      throw refuse(draft, 'blockers', `“${draft.title}” waits for “${unknown}”, which is not a ticket.`);
  }
  const blockersOf = (draft: Draft) => draft.blockers.flatMap((blocker) => byTitle.get(titleKey(blocker)) ?? []);
  const [cyclic] = findCycles(drafts, blockersOf).flat();
  if (cyclic) throw refuse(cyclic, 'blockers', `“${cyclic.title}” would wait for itself.`);

  const ordered = new Set<Draft>();
  // Its own stack, since a chain of blockers can be deeper than the call stack.
  const pending = drafts.toReversed();
  for (let draft = pending.at(-1); draft; draft = pending.at(-1)) {
    const first = blockersOf(draft).filter((blocker) => !ordered.has(blocker));
    if (first.length > 0) for (const blocker of first.reverse()) pending.push(blocker);
    else {
      ordered.add(draft);
      pending.pop();
    }
  }
  return [...ordered];
}
