/** Says whether another worktree has taken a ticket, or only shows how the ticket once stood. */
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { DISPATCH_OWNER } from '../../dispatch/binding';
import { readTicketText, unreadableTicket, type TicketText } from '../../format/read/ticket-reader';
import { withLineFeeds } from '../../markdown/editable-text';
import { describeStatus, isFinished } from '../../model/ticket';
import { idKey, leadingId } from '../../model/ticket-id';
import { withoutFormatting } from '../../model/words';
import { git } from '../../system/git';
import type { TicketFile } from './effort-reader';
import { stemOf } from './file-names';
import { mayBeTicket } from './layout';
import { readTextFile } from './read-file';
import { copiesOf, type MapCopy } from './worktrees';

interface TicketCopy extends MapCopy {
  handle: string;
  text: string | undefined;
  read: TicketText;
}

const parse = (text: string) => readTicketText(withLineFeeds(text.replace(/^\ufeff/, '')));

/** Equal for two versions of a ticket that show the same claim or the same outcome. */
function standingOf({ status, claim, answer, reason, proposal, earlierAnswers }: TicketText): string {
  if (status === 'CLAIMED') return JSON.stringify([status, claim?.owner, claim?.time, claim?.token]);
  return JSON.stringify([status, earlierAnswers.length, ...[answer, reason, proposal].map(withoutFormatting)]);
}

const isTaken = (read: TicketText) =>
  read.status === 'CLAIMED' || read.status === 'UNKNOWN' || isFinished(read) || read.proposal !== '';
const isDispatched = ({ status, claim }: TicketText) => status === 'CLAIMED' && claim?.owner === DISPATCH_OWNER;

/** The reason to refuse a claim on this ticket, if another worktree gives one. */
export async function whyHeldElsewhere(folder: string, file: TicketFile, title: string): Promise<string | undefined> {
  const copies = copiesOf(folder);
  if (!copies) return undefined;
  const here = { ...copies.here, handle: file.handle, text: file.content?.text, read: file.read };
  const others = copies.others.flatMap((copy) => readCopy(copy, here) ?? []);
  const main = others.find(({ isMain }) => isMain);
  // A worker cannot end the dispatcher's claim by changing its own copy.
  if (main && isDispatched(main.read)) return refusal(title, main);

  const changed = others.filter(({ text }) => text !== here.text && text !== main?.text);
  const witnesses = [here, ...(main ? [main] : []), ...new Map(changed.map((copy) => [copy.text, copy])).values()];
  const past = new Set([standingOf(here.read)]);
  for (const copy of others) {
    const { read } = copy;
    if (!isTaken(read) || past.has(standingOf(read))) continue;
    if (!(await isBehindAny(witnesses, copy))) return refusal(title, copy);
    // Many workers' worktrees can have one old state. With no token or answer, two that look alike may not be one.
    if (read.status === 'CLAIMED' ? read.claim?.token : read.answer) past.add(standingOf(read));
  }
  return undefined;
}

function readCopy(copy: MapCopy, here: TicketCopy): TicketCopy | undefined {
  for (const handle of handlesIn(copy, here.handle)) {
    const content = readTextFile(join(copy.folder, handle));
    if (content.text === undefined) {
      if (content.missing) continue;
      return { ...copy, handle, text: undefined, read: unreadableTicket(content.unreadable) };
    }
    const read = content.text === here.text ? here.read : parse(content.text);
    // Two branches may each have given this id to a ticket of their own.
    const isSame = read.title === here.read.title || (read.question !== '' && read.question === here.read.question);
    if (isSame || read.status === 'UNKNOWN') return { ...copy, handle, text: content.text, read };
  }
  return undefined;
}

/** The ticket's own name, and then the others with its id, since a branch may have renamed the file. */
function* handlesIn({ folder }: MapCopy, handle: string): Generator<string> {
  yield handle;
  const keyOf = (name: string) => idKey(leadingId(stemOf(name))?.id ?? name);
  const home = posix.dirname(handle);
  let names: string[];
  try {
    names = readdirSync(join(folder, home));
  } catch {
    return;
  }
  for (const name of names) if (mayBeTicket(name) && keyOf(name) === keyOf(handle)) yield posix.join(home, name);
}

async function isBehindAny(witnesses: TicketCopy[], holder: TicketCopy): Promise<boolean> {
  const differing = witnesses.filter(({ read }) => standingOf(read) !== standingOf(holder.read));
  if (differing.some(({ read }) => hasReopened(read, holder.read))) return true;
  for (const witness of differing) if (await onceStoodAs(holder, witness)) return true;
  return false;
}

/** A reopened ticket keeps the answer that it had, which shows even where git has no record of it. */
function hasReopened(later: TicketText, { status, answer, earlierAnswers }: TicketText): boolean {
  if (status !== 'RESOLVED' || answer === '') return false;
  const kept = [...later.earlierAnswers, ...(later.status === 'OPEN' ? [later.answer] : [])];
  const times = (answers: readonly string[]) =>
    answers.filter((text) => withoutFormatting(text).includes(withoutFormatting(answer))).length;
  return times(kept) > times(earlierAnswers);
}

/** Whether the witness had the holder's claim or outcome where the two parted, or at any commit of its own since. */
async function onceStoodAs(holder: TicketCopy, witness: TicketCopy): Promise<boolean> {
  const isAlikeAt = async (commit: string | undefined, { handle }: TicketCopy) => {
    const text = commit && (await git(witness.folder, 'cat-file', 'blob', `${commit}:./${handle}`));
    return !!text && standingOf(parse(text)) === standingOf(holder.read);
  };
  const head = await git(holder.folder, 'rev-parse', '--verify', 'HEAD');
  if (head === undefined) return false;
  if (await isAlikeAt(await git(witness.folder, 'merge-base', 'HEAD', head), holder)) return true;
  // A squash or a cherry-pick brings the holder's work over without its commits.
  const since = await git(witness.folder, 'rev-list', `${head}..HEAD`, '--', `:(literal)${witness.handle}`);
  for (const commit of since?.split('\n') ?? []) if (await isAlikeAt(commit, witness)) return true;
  return isAlikeAt(await formerCommit(holder, witness), holder);
}

/** The commit that the holder was branched at, if the witness was once there. A reset or a rebase may have dropped it. */
async function formerCommit(holder: MapCopy, witness: MapCopy): Promise<string | undefined> {
  const logOf = async ({ folder }: MapCopy, ref: string) =>
    (await git(folder, 'rev-list', '--walk-reflogs', ref, '--'))?.split('\n') ?? [];
  if (holder.isMain) return undefined;
  const branch = await git(holder.folder, 'symbolic-ref', '--quiet', 'HEAD');
  const start = (await logOf(holder, branch ?? 'HEAD')).at(-1);
  return start && (await logOf(witness, 'HEAD')).includes(start) ? start : undefined;
}

function refusal(title: string, { worktree, handle, read }: TicketCopy): string {
  const where = `in the worktree ${worktree}`;
  if (isDispatched(read))
    return `“${title}” is claimed by the dispatcher ${where}. If you are its worker, this map is only a copy: hand in your result with the resolve tool, or with wayfinder resolve --dispatch ID as your prompt gives it. Otherwise, release it there first.`;
  if (read.status === 'CLAIMED')
    return `“${title}” is claimed${read.claim ? ` by ${read.claim.owner}` : ''} ${where}. Work on it there, or release it there first.`;
  if (read.status === 'UNKNOWN')
    return `“${title}” may be claimed or finished ${where}, where the status of ${handle} cannot be read. Mend that file first.`;
  return isFinished(read)
    ? `“${title}” is already ${describeStatus(read)} ${where}. Merge that work, or reopen it there first.`
    : `“${title}” has a proposal ${where}. Review it there first.`;
}
