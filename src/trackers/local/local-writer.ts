import { lstatSync, readFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeText, type DecodedText } from '../../format/read/encoding';
import { BUILD_WORDS, learnHabits, type Habits, type Layout } from '../../format/write/habits';
import { readTicketText } from '../../format/read/ticket-reader';
import { convertFromWindows1252 } from '../../format/read/windows-1252';
import { EditableText, withLineFeeds } from '../../markdown/editable-text';
import type { NewTicket, TicketChange } from '../../model/changes';
import { allTickets, type Effort } from '../../model/effort';
import { Blocked } from '../../model/errors';
import type { BuildTicket, NewBuildTicket, NewSpec, Spec } from '../../model/spec';
import { titleKey } from '../../model/words';
import type { Claim, Ticket } from '../../model/ticket';
import { HeldElsewhere } from '../../app/held-elsewhere';
import { noMapFor } from '../../app/operation';
import type { NewBuildDraft, PlannedWrite, TrackerWriter } from '../../app/tracker';
import type { EffortReader, Snapshot } from './effort-reader';
import { handleFor, handoffFileOf, reading } from './layout';
import { placeBuildTicket, renderBuildFile, renderSpec, SPEC_FILE } from './new-build';
import { renderTicket } from './new-ticket';
import { placeTicket } from './place-ticket';
import { readTextFile } from './read-file';
import { keepResearchFile } from './research-files';
import { TicketEditor } from './ticket-editor';
import { numberOf, rememberNumber } from './ticket-numbers';
import { notWritten, requireInside, requireUtf8, writeBytes, writeTextFile, type WriteGuard } from './write-file';
import { readStatedWords } from '../../format/read/tracker-document';
import { mergeOwnConflicts } from '../../format/write/map-conflicts';
import { writing } from '../../system/atomic-write';
import { checkoutOf } from '../../system/checkout';
import { placeWithNumber, renumberedTexts } from './renumber';
import { trackerDocumentOf } from './tracker-document';
import { whyHeldElsewhere } from './worktree-claims';
import { nextNumber } from './worktree-numbers';

const HABIT_SAMPLE = 60;

/** Writes to a local effort. It exists only while the effort's lock is held. */
export class LocalWriter implements TrackerWriter {
  /** What the operation last saw, with this writer's own changes since. */
  private seen: Snapshot | undefined;
  /** The tickets that no other worktree holds. The lock covers them all, so that stays true. */
  private readonly notHeldElsewhere = new Set<string>();

  constructor(
    private readonly reader: EffortReader,
    private readonly guard: WriteGuard | undefined,
  ) {}

  async read(): Promise<Effort> {
    this.seen = await this.reader.read();
    return this.seen.effort;
  }

  async claim(ticket: Ticket, claim: Required<Claim>): Promise<boolean> {
    await this.requireNotHeldElsewhere(ticket);
    await this.editTicket(ticket, (editor, text) => {
      editor.header.claim(claim);
      const written = readTicketText(text.text).claim;
      if (written?.token !== claim.token || written.owner !== claim.owner) {
        throw new Blocked(
          `A claim by “${claim.owner}” could not be written in ${ticket.handle} so that it reads back.`,
        );
      }
    });
    return true;
  }

  claimForDispatch(ticket: Ticket, claim: Required<Claim>): Promise<boolean> {
    return this.claim(ticket, claim);
  }

  async requireWriteAccess(ticket: Ticket): Promise<void> {
    await this.requireNotHeldElsewhere(ticket);
    await this.requireWritable(ticket.handle);
  }

  private async requireNotHeldElsewhere({ handle, title }: Ticket): Promise<void> {
    const file = (await this.snapshot()).files.get(handle);
    if (!file || this.notHeldElsewhere.has(handle)) return;
    const why = await whyHeldElsewhere(this.reader.folder, file, title);
    if (why !== undefined) throw new HeldElsewhere(why);
    this.notHeldElsewhere.add(handle);
  }

  private async requireWritable(handle: string): Promise<void> {
    const { effort, map, files } = await this.snapshot();
    const path = join(this.reader.folder, handle);
    requireUtf8(path, handle === effort.handle ? map : files.get(handle)?.content);
    await this.guard?.(path);
  }

  async convertToUtf8(handle: string): Promise<void> {
    const path = join(this.reader.folder, handle);
    await this.guard?.(path);
    const bytes = reading(path, () => readFileSync(path));
    if (decodeText(bytes).isLossy)
      await writeBytes(this.reader.folder, path, Buffer.from(convertFromWindows1252(bytes)), bytes);
  }

  async mergeConflicts(): Promise<void> {
    const { effort, map } = await this.snapshot();
    const text = new EditableText(map.text);
    for (const hunk of mergeOwnConflicts(text.text) ?? []) text.replace(hunk, hunk.merged);
    await this.save(effort.handle, text.raw, map);
    await this.read();
  }

  /** The file moves last. If this stops sooner, what names its new id is held, and nothing is started by mistake. */
  async renumber(ticket: Ticket, meant: Record<string, string>): Promise<string> {
    const snapshot = await this.snapshot();
    const { effort, map, files } = snapshot;
    const { folder } = this.reader;
    requireMerged(map);
    requireAllFolders(snapshot, `${ticket.handle} was not renumbered.`);
    const number = await nextNumber(folder, snapshot);
    const to = placeWithNumber(ticket, number);
    const texts = await renumberedTexts({ snapshot, folder, ticket, to, meant });
    const mapText = new EditableText(texts.get(effort.handle) ?? map.text);
    rememberNumber(mapText, number);
    texts.set(effort.handle, mapText.raw);
    for (const handle of [...texts.keys(), ticket.handle]) await this.requireWritable(handle);

    for (const [handle, text] of texts) await this.save(handle, text, files.get(handle)?.content ?? map);
    const [from, target] = [join(folder, ticket.handle), join(folder, to.handle)];
    requireInside(folder, target);
    await writing(target, () => rename(from, target));
    await this.read();
    return to.handle;
  }

  keepEvidence({ id }: Ticket, name: string, bytes: Buffer): Promise<string> {
    return keepResearchFile(this.reader.folder, id, name, bytes);
  }

  async changeTicket(ticket: Ticket, ...changes: TicketChange[]): Promise<void> {
    await this.editTicket(ticket, (editor) => {
      for (const change of changes) editor.apply(change);
    });
    const wanted = changes.findLast((change) => change.kind === 'blockers')?.blockers;
    if (wanted) await this.dropReverseEdges(ticket, wanted);
  }

  /** A blocker that remains after the ticket's own list was edited comes from the blocker's `blocks:` field. */
  private async dropReverseEdges(ticket: Ticket, wanted: Ticket[]): Promise<void> {
    const tickets = allTickets((await this.snapshot()).effort);
    const remaining = tickets.find(({ handle }) => handle === ticket.handle)?.blockedBy ?? [];
    const unwanted = remaining.filter((handle) => !wanted.some((blocker) => blocker.handle === handle));
    for (const blocker of tickets.filter(({ handle }) => unwanted.includes(handle))) {
      await this.editTicket(blocker, (editor) => {
        editor.blockers.stopBlocking(ticket);
      });
    }
  }

  async createTicket(ticket: NewTicket, started?: Ticket): Promise<Ticket> {
    if (started) return started;
    const before = await this.snapshot();
    // A ticket that was not seen may have the next number.
    requireAllFolders(before, `“${ticket.title}” was not created.`);
    const number = ticket.position ?? (await nextNumber(this.reader.folder, before));
    const holder = before.effort.tickets.find(({ id }) => numberOf(id) === number);
    if (holder) throw new Blocked(`“${ticket.title}” was not created: ${holder.handle} already has its number.`);
    await this.editMap((text) => {
      rememberNumber(text, number);
    });
    const place = placeTicket(number, ticket.title, before, layoutOf(before));
    const parent = before.isShared ? before.effort.handle : undefined;
    const text = renderTicket(ticket, { ...place, parent }, this.habitsOf(before), before.names);
    await this.create(place.handle, text, before);
    const created = (await this.snapshot()).effort.tickets.find(({ handle }) => handle === place.handle);
    if (!created) throw new Blocked(`${place.handle} was written, but could not be read back.`);
    return created;
  }

  async editMap(edit: (text: EditableText) => void): Promise<void> {
    const { effort, map } = await this.reader.read(new Set());
    if (map.spec) throw new Blocked(noMapFor(effort));
    requireMerged(map);
    const text = new EditableText(map.text);
    edit(text);
    await this.save(effort.handle, text.raw, map);
  }

  async createSpec(spec: NewSpec): Promise<Spec> {
    const before = await this.snapshot();
    const text = renderSpec(spec, before);
    if (before.effort.spec?.text === text) return before.effort.spec;
    this.requireNoSpec(before);
    await this.create(SPEC_FILE, text, before);
    const created = (await this.snapshot()).effort.spec;
    if (!created) throw new Blocked(`${SPEC_FILE} was written, but does not read back as a spec.`);
    return created;
  }

  private requireNoSpec({ effort }: Snapshot): void {
    const taken = lstatSync(join(this.reader.folder, SPEC_FILE), { throwIfNoEntry: false }) && SPEC_FILE;
    const present = effort.spec?.handle ?? taken;
    if (present) throw new Blocked(`${present} exists already, and a spec is never overwritten.`);
  }

  async createBuildTicket(ticket: NewBuildTicket, started?: BuildTicket): Promise<BuildTicket> {
    if (started) return started;
    const before = await this.snapshot();
    requireAllFolders(before, `“${ticket.title}” was not created.`);
    const place = placeBuildTicket(ticket.title, before);
    await this.create(place.handle, renderBuildFile(ticket, place, before), before);
    const created = (await this.snapshot()).effort.builds.find(({ handle }) => handle === place.handle);
    if (!created) throw new Blocked(`${place.handle} was written, but could not be read back.`);
    return created;
  }

  async previewBuild(spec: NewSpec | undefined, tickets: NewBuildDraft[]): Promise<PlannedWrite[]> {
    const snapshot = await this.snapshot();
    if (spec) this.requireNoSpec(snapshot);
    const placed = tickets.map((ticket, at) => ({ ticket, place: placeBuildTicket(ticket.title, snapshot, at) }));
    const known = [...placed.map(({ place }) => place), ...snapshot.effort.builds];
    const files = placed.map(({ ticket, place }) => {
      const blockers = ticket.blockers.flatMap(
        (name) => known.find(({ title }) => titleKey(title) === titleKey(name)) ?? [],
      );
      return { handle: place.handle, text: renderBuildFile({ ...ticket, blockers }, place, snapshot) };
    });
    const checkout = checkoutOf(this.reader.folder);
    return [...(spec ? [{ handle: SPEC_FILE, text: renderSpec(spec, snapshot) }] : []), ...files].map(
      ({ handle, text }) => ({ where: handleFor(checkout, join(this.reader.folder, handle)), text }),
    );
  }

  async editText(handle: string, edit: (text: EditableText) => void): Promise<void> {
    const { effort, map, files } = await this.reader.read(new Set([handle]));
    const isOurs = [effort.spec, ...allTickets(effort)].some((file) => file?.handle === handle);
    const content = handle === effort.handle ? map : files.get(handle)?.content;
    if (!isOurs || !content) throw new Blocked(`${handle} was not written: it is not the spec or a readable ticket.`);
    const text = new EditableText(content.text);
    edit(text);
    await this.save(handle, text.raw, content);
  }

  /** With the line endings of the effort's other files. */
  private create(handle: string, text: string, { files, map }: Snapshot): Promise<void> {
    const example = [...files.values()].findLast((file) => file.content?.text)?.content ?? map;
    return this.save(handle, example.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text, undefined);
  }

  async saveHandoff(packet: string): Promise<void> {
    const snapshot = await this.snapshot();
    if (snapshot.map.spec) throw new Blocked(noMapFor(snapshot.effort));
    requireMerged(snapshot.map);
    requireAllFolders(snapshot, 'The packet was not saved.');
    const handle = handoffFileOf(snapshot.effort.handle, snapshot.isShared);
    const path = join(this.reader.folder, handle);
    const entry = lstatSync(path, { throwIfNoEntry: false });
    // The packet replaces the whole file, which through a link could be the map or a ticket.
    if (entry?.isSymbolicLink()) throw notWritten(path, 'it is a symbolic link');
    if (entry?.isDirectory()) throw notWritten(path, 'it is a folder');
    const present = readTextFile(path);
    if (present.text !== undefined) await this.save(handle, packet, present);
    else if (present.missing) await this.save(handle, packet, undefined);
    else throw new Blocked(`${path} was not written. ${present.unreadable}`);
  }

  private async editTicket(ticket: Ticket, edit: (editor: TicketEditor, text: EditableText) => void): Promise<void> {
    const snapshot = await this.snapshot();
    const file = snapshot.files.get(ticket.handle);
    const unreadable = file?.read.problems.find(({ code }) => code === 'unreadable-file');
    if (!file?.content || unreadable) {
      throw new Blocked(
        `${ticket.handle} was not written. ${unreadable?.message ?? 'It is not a ticket of this map.'}`,
      );
    }
    const text = new EditableText(file.content.text);
    const present = allTickets(snapshot.effort).find(({ handle }) => handle === ticket.handle) ?? ticket;
    const isBuild = present.type === 'BUILD';
    // Where only the map says how the ticket stands, the ticket must say so itself before that can change.
    const isStatedByMap = !file.read.statesStatus && !file.read.answer && present.status !== file.read.status;
    const usual = isBuild ? buildHabitsOf(snapshot) : this.habitsOf(snapshot);
    const habits = { ...usual, ...((isStatedByMap || isBuild) && { statesStatus: true }) };
    const editor = new TicketEditor(text, ticket, habits, isBuild ? snapshot.buildNames : snapshot.names);
    if (isStatedByMap && present.status !== 'UNKNOWN') editor.header.setStatus(present.status);
    edit(editor, text);
    await this.save(ticket.handle, text.raw, file.content);
  }

  private async save(handle: string, text: string, before: DecodedText | undefined): Promise<void> {
    if (text === before?.text) return;
    const path = join(this.reader.folder, handle);
    await this.guard?.(path);
    await writeTextFile(this.reader.folder, path, text, before);
    this.seen &&= await this.reader.read(new Set([handle]), this.seen);
  }

  private habitsOf(snapshot: Snapshot): Habits {
    const layout = layoutOf(snapshot);
    // The contract has words of its own.
    const documents =
      layout === 'contract' ? [] : [snapshot.effort.notes, trackerDocumentOf(checkoutOf(this.reader.folder))];
    return learnHabits(sampleOf(snapshot.effort.tickets, snapshot), layout, readStatedWords(documents.join('\n')));
  }

  private async snapshot(): Promise<Snapshot> {
    return (this.seen ??= await this.reader.read());
  }
}

/** Tickets from all along the effort, since only its older ones show how it closes them. */
function sampleOf(tickets: Ticket[], { files }: Snapshot): string[] {
  const texts = tickets.flatMap((ticket) => files.get(ticket.handle)?.content?.text || []);
  const step = Math.ceil(texts.length / HABIT_SAMPLE);
  return texts.filter((_, at) => at % step === 0).map(withLineFeeds);
}

/** Build tickets are written by another skill than the planning tickets beside them, in words of its own. */
function buildHabitsOf(snapshot: Snapshot): Habits {
  return learnHabits(sampleOf(snapshot.effort.builds, snapshot), 'build', BUILD_WORDS);
}

function requireMerged(map: Snapshot['map']): void {
  if (map.read.document.conflict)
    throw new Blocked('The map has unresolved merge conflict markers. Resolve them first.');
}

function requireAllFolders({ listing }: Snapshot, otherwise: string): void {
  const [unread] = listing.problems;
  if (unread) throw new Blocked(`${otherwise} ${unread.message}`);
}

function layoutOf({ effort, map }: Snapshot): Layout {
  return effort.status !== null && /^Map handle:/m.test(map.text) ? 'contract' : 'upstream';
}
