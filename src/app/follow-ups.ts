/** Checks an answer's follow-ups against the map, and applies those that a person has kept. */
import { addEntries, removeFog } from '../format/write/list-edits';
import { escapeInline } from '../markdown/inline';
import { QUESTIONED } from '../model/basis';
import { trustedDiscussion } from '../model/discussion';
import type { Effort } from '../model/effort';
import { Blocked, InputError, refusal } from '../model/errors';
import { countOf, followUpsOn, type FollowUps } from '../model/follow-ups';
import type { DraftTicket } from '../model/plan';
import { Route } from '../model/route';
import type { Ticket } from '../model/ticket';
import { hasAcceptedFollowUps } from '../model/waiting-follow-ups';
import { oneLine, titleKey, withoutFormatting } from '../model/words';
import { checkDrafts } from './drafts';
import { findBlocker, findFog, findTicket } from './find-ticket';
import { checkEntries } from './map-entries';
import { editMapText, updateLists } from './map-index';
import { createTickets } from './plans';
import { timestamp } from './timestamp';
import type { TrackerWriter } from './tracker';

const MOST_FOLLOW_UPS = 50;

/**
 * Refuses what could not be applied, and otherwise names each ticket by its handle and each patch of fog in full.
 * Fog that has gone is a mistake when it is suggested, and no matter once a person has seen it.
 */
export function checkFollowUps(effort: Effort, source: Ticket, given: FollowUps, isKept: boolean): FollowUps {
  try {
    if (countOf(given) > MOST_FOLLOW_UPS) throw new Blocked(`An answer has at most ${MOST_FOLLOW_UPS}.`);
    const fogNamed = (name: string) =>
      isKept ? (fogIfThere(effort, name)?.plain ?? name) : findFog(effort, name).plain;
    const added = [...given.fog, ...given.sharpened_fog.map(({ into }) => into)];
    if (added.some((fog) => fog.trim() === '')) throw new Blocked('Say what is unclear, in new and in sharpened fog.');
    checkEntries({ fog: added });
    orderDrafts(effort, given.tickets, hasAcceptedFollowUps(source));
    const isNew = (name: string) => given.tickets.some(({ title }) => titleKey(title) === titleKey(name));
    return {
      tickets: given.tickets.map((draft) => ({
        ...draft,
        blockers: draft.blockers.map((name) => (isNew(name) ? name : findBlocker(effort, name).handle)),
      })),
      fog: given.fog,
      cleared_fog: given.cleared_fog.map(fogNamed),
      sharpened_fog: given.sharpened_fog.map(({ fog, into }) => ({ fog: fogNamed(fog), into })),
      doubts: given.doubts.map(({ ticket: name, why }) => {
        const doubted = findTicket(effort, name);
        if (doubted.handle === source.handle || doubted.isReadinessGate)
          throw new Blocked('An answer cannot call its own ticket, or the readiness ticket, in doubt.');
        if (why.trim() === '') throw new Blocked(`Say why ${name} is in doubt.`);
        return { ticket: doubted.handle, why };
      }),
    };
  } catch (error) {
    if (!(error instanceof Blocked || error instanceof InputError)) throw error;
    throw refusal('follow_ups', `A follow-up cannot be applied. ${error.message}`);
  }
}

function fogIfThere(effort: Effort, name: string) {
  const key = titleKey(name);
  const isThere = effort.fog.some(({ text, plain, title }) => [text, plain].includes(name) || titleKey(title) === key);
  return isThere ? findFog(effort, name) : undefined;
}

/** An interrupted run may have written some of them. Such a ticket has both the title and the question. */
function orderDrafts(effort: Effort, drafts: readonly DraftTicket[], isResumed: boolean): DraftTicket[] {
  const isWritten = (ticket: Ticket) =>
    drafts.some(
      ({ title, question }) =>
        titleKey(title) === titleKey(ticket.title) &&
        withoutFormatting(question.trim() || title) === withoutFormatting(ticket.question),
    );
  const tickets = isResumed ? effort.tickets.filter((ticket) => !isWritten(ticket)) : effort.tickets;
  return checkDrafts({ ...effort, tickets }, drafts);
}

/**
 * Applies the accepted follow-ups that a ticket holds, and returns the new tickets. They leave the ticket last, and
 * every step looks before it writes, so this can be run again from wherever it stopped.
 */
export async function applyFollowUps(writer: TrackerWriter, handle: string): Promise<Ticket[]> {
  const before = await writer.read();
  const source = findTicket(before, handle);
  const stored = hasAcceptedFollowUps(source) ? followUpsOn(source) : undefined;
  if (!stored) return [];
  const kept = recheck(before, source, stored);
  const created = await createTickets(writer, orderDrafts(before, kept.tickets, true));
  for (const doubt of kept.doubts) await callInDoubt(writer, handle, doubt);

  const effort = await writer.read();
  const added = [...kept.fog, ...kept.sharpened_fog.map(({ into }) => into)].map(oneLine);
  const gone = [...kept.cleared_fog, ...kept.sharpened_fog.map(({ fog }) => fog)].filter((fog) => !added.includes(fog));
  await editMapText(writer, (text) => {
    updateLists(
      text,
      effort,
      created.map((ticket) => findTicket(effort, ticket.handle)),
    );
    addEntries(text, 'fog', added.map(escapeInline));
    for (const entry of effort.fog) if (gone.includes(entry.plain)) removeFog(text, entry);
  });
  await writer.changeTicket(findTicket(effort, handle), { kind: 'follow-ups', followUps: '' });
  return created;
}

/** The fog is already named in full, and a looser match could find the patch that has taken its place. */
function recheck(effort: Effort, source: Ticket, stored: FollowUps): FollowUps {
  try {
    return checkFollowUps({ ...effort, fog: [] }, source, stored, true);
  } catch (error) {
    if (!(error instanceof Blocked)) throw error;
    throw new Blocked(`${error.message} Review the follow-ups of “${source.title}” again, and leave that one out.`);
  }
}

/** The reason is a comment, which goes wherever the answer goes. A ticket with no answer gets only that. */
async function callInDoubt(writer: TrackerWriter, by: string, doubt: FollowUps['doubts'][number]): Promise<void> {
  const route = new Route(await writer.read());
  const [source, doubted] = [findTicket(route.effort, by), findTicket(route.effort, doubt.ticket)];
  const text = `The answer to ${source.id} calls this in doubt.\n\n${doubt.why.trim()}`;
  const isSaid = trustedDiscussion(doubted).some((said) => withoutFormatting(said.text) === withoutFormatting(text));
  if (!isSaid)
    await writer.changeTicket(doubted, {
      kind: 'comment',
      text,
      author: 'Wayfinder',
      isByAgent: true,
      time: timestamp(),
    });
  const entry = route.basisEntry(source, QUESTIONED);
  if (doubted.status === 'RESOLVED' && !doubted.builtOn.includes(entry))
    await writer.changeTicket(findTicket(await writer.read(), doubted.handle), {
      kind: 'built-on',
      basis: [...doubted.builtOn, entry],
    });
}
