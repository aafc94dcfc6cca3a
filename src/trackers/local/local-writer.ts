import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Encoding } from '../../format/encoding';
import { learnHabits, type Habits, type Layout } from '../../format/habits';
import { readTicketText } from '../../format/ticket-reader';
import { EditableText, withLineFeeds } from '../../markdown/editable-text';
import type { NewTicket, TicketChange } from '../../model/changes';
import type { Effort } from '../../model/effort';
import { Blocked } from '../../model/errors';
import type { Claim, Ticket } from '../../model/ticket';
import type { TrackerWriter } from '../../workflow/tracker';
import type { EffortReader, Snapshot } from './effort-reader';
import { HANDOFF_FILE } from './layout';
import { renderTicket } from './new-ticket';
import { placeTicket } from './place-ticket';
import { readTextFile } from './read-file';
import { keepResearchFile } from './research-files';
import { TicketEditor } from './ticket-editor';
import { highestNumber, numberOf, rememberNumber } from './ticket-numbers';
import { notWritten, writeTextFile, type WriteGuard } from './write-file';

const HABIT_SAMPLE = 60;

/** Writes to a local effort. It exists only while the effort's lock is held. */
export class LocalWriter implements TrackerWriter {
  /** What the workflow last saw, with this writer's own changes since. */
  private seen: Snapshot | undefined;

  constructor(
    private readonly reader: EffortReader,
    private readonly guard: WriteGuard | undefined,
  ) {}

  async read(): Promise<Effort> {
    this.seen = await this.reader.read();
    return this.seen.effort;
  }

  async claim(ticket: Ticket, claim: Required<Claim>): Promise<boolean> {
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

  async requireWriteAccess({ handle }: Ticket): Promise<void> {
    await this.guard?.(join(this.reader.folder, handle));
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

  /** A blocker that outlives the ticket's own list is declared at the other end, by `blocks:`. */
  private async dropReverseEdges(ticket: Ticket, wanted: Ticket[]): Promise<void> {
    const { tickets } = (await this.snapshot()).effort;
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
    const number = ticket.position ?? highestNumber(before) + 1;
    const holder = before.effort.tickets.find(({ id }) => numberOf(id) === number);
    if (holder) throw new Blocked(`“${ticket.title}” was not created: ${holder.handle} already has its number.`);
    await this.editMap((text) => {
      rememberNumber(text, number);
    });
    const place = placeTicket(number, ticket.title, before, layoutOf(before));
    const text = renderTicket(ticket, place, habitsOf(before), before.names);
    const { text: example, encoding } = [...before.files.values()].findLast((file) => file.text) ?? before.map;
    await this.save(
      place.handle,
      example?.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text,
      encoding,
      undefined,
    );
    const created = (await this.snapshot()).effort.tickets.find(({ handle }) => handle === place.handle);
    if (!created) throw new Blocked(`${place.handle} was written, but could not be read back.`);
    return created;
  }

  async editMap(edit: (text: EditableText) => void): Promise<void> {
    const { effort, map } = await this.reader.read(new Set());
    requireMerged(map);
    const text = new EditableText(map.text);
    edit(text);
    await this.save(effort.handle, text.raw, map.encoding, map.text);
  }

  async saveHandoff(packet: string): Promise<void> {
    const snapshot = await this.snapshot();
    requireMerged(snapshot.map);
    requireAllFolders(snapshot, 'The packet was not saved.');
    const path = join(this.reader.folder, HANDOFF_FILE);
    const entry = lstatSync(path, { throwIfNoEntry: false });
    // The packet replaces the whole file, which through a link could be the map or a ticket.
    if (entry?.isSymbolicLink()) throw notWritten(path, 'it is a symbolic link');
    if (entry?.isDirectory()) throw notWritten(path, 'it is a folder');
    const present = readTextFile(path);
    if (present.text !== undefined) await this.save(HANDOFF_FILE, packet, present.encoding, present.text);
    else if (present.missing) await this.save(HANDOFF_FILE, packet, 'utf-8', undefined);
    else throw new Blocked(`${path} was not written. ${present.unreadable}`);
  }

  private async editTicket(ticket: Ticket, edit: (editor: TicketEditor, text: EditableText) => void): Promise<void> {
    const snapshot = await this.snapshot();
    const file = snapshot.files.get(ticket.handle);
    const unreadable = file?.read.problems.find(({ code }) => code === 'unreadable-file');
    if (file?.text === undefined || unreadable) {
      throw new Blocked(
        `${ticket.handle} was not written. ${unreadable?.message ?? 'It is not a ticket of this map.'}`,
      );
    }
    const text = new EditableText(file.text);
    edit(new TicketEditor(text, ticket, habitsOf(snapshot), snapshot.names), text);
    await this.save(ticket.handle, text.raw, file.encoding, file.text);
  }

  private async save(handle: string, text: string, encoding: Encoding, before: string | undefined): Promise<void> {
    if (text === before) return;
    const path = join(this.reader.folder, handle);
    await this.guard?.(path);
    await writeTextFile(this.reader.folder, path, { text, encoding }, before);
    this.seen &&= await this.reader.read(new Set([handle]), this.seen);
  }

  private async snapshot(): Promise<Snapshot> {
    return (this.seen ??= await this.reader.read());
  }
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

/** Tickets from all along the effort, since only its older ones show how it closes them. */
function habitsOf(snapshot: Snapshot): Habits {
  const texts = snapshot.effort.tickets.flatMap((ticket) => snapshot.files.get(ticket.handle)?.text || []);
  const step = Math.ceil(texts.length / HABIT_SAMPLE);
  return learnHabits(texts.filter((_, at) => at % step === 0).map(withLineFeeds), layoutOf(snapshot));
}
