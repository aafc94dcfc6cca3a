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
import { LAST_ID, lastIdComment, placeTicket, renderTicket } from './new-ticket';
import { TicketEditor } from './ticket-editor';
import { leadingId, splitId, stemOf } from './file-names';
import { writeTextFile, type WriteGuard } from './write-file';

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
      if (readTicketText(text.text).claim?.token !== claim.token) {
        throw new Blocked(
          `A claim by “${claim.owner}” could not be written in ${ticket.handle} so that it reads back.`,
        );
      }
    });
    return true;
  }

  async changeTicket(ticket: Ticket, ...changes: TicketChange[]): Promise<void> {
    await this.editTicket(ticket, (editor) => {
      for (const change of changes) editor.apply(change);
    });
    const wanted = changes.find((change) => change.kind === 'blockers')?.blockers;
    const { effort, files } = await this.snapshot();
    for (const blocker of wanted ? effort.tickets : []) {
      const dropped =
        ticket.blockedBy.includes(blocker.handle) && !wanted?.some(({ handle }) => handle === blocker.handle);
      if (!dropped || !files.get(blocker.handle)?.read.blocks.length) continue;
      await this.editTicket(blocker, (editor) => {
        editor.stopBlocking(ticket);
      });
    }
  }

  async createTicket(ticket: NewTicket): Promise<Ticket> {
    const before = await this.snapshot();
    const number = ticket.position ?? highestNumber(before) + 1;
    if (ticket.position === undefined) await this.rememberNumber(number);
    const layout = layoutOf(before);
    const folder =
      before.listing.folders[0] ?? (before.files.size > 0 ? '.' : layout === 'contract' ? 'tickets' : 'issues');
    const place = placeTicket(number, ticket.title, before.effort.tickets, folder, layout);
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
    if (map.read.document.conflict)
      throw new Blocked('The map has unresolved merge conflict markers. Resolve them first.');
    const text = new EditableText(map.text);
    edit(text);
    await this.save(effort.handle, text.raw, map.encoding, map.text);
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

  private async rememberNumber(number: number): Promise<void> {
    await this.editMap((text) => {
      const mark = LAST_ID.exec(text.text);
      if (mark) text.replace({ start: mark.index, end: mark.index + mark[0].length }, String(number));
      else text.insertBlock(text.text.trimEnd().length, lastIdComment(number));
    });
  }

  private async save(handle: string, text: string, encoding: Encoding, before: string | undefined): Promise<void> {
    if (text === before) return;
    const path = join(this.reader.folder, handle);
    await this.guard?.(path);
    await writeTextFile(this.reader.folder, path, { text, encoding }, before);
    this.seen = await this.reader.read(new Set([handle]), this.seen);
  }

  private async snapshot(): Promise<Snapshot> {
    return (this.seen ??= await this.reader.read());
  }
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

/** A number that a link or a blocker still names is taken too, though its file is gone. */
function highestNumber({ effort, map, files }: Snapshot): number {
  const linked = map.read.links.filter(({ target }) => /^(?:\.\/)?(?:tickets|issues)\//.test(target));
  const named = [...files.values()].flatMap(({ read }) =>
    read.blockers.flatMap(({ text }) => text.match(/(?<=^|, )[A-Z]{0,4}-?\d{1,5}(?=$|, )/g) ?? []),
  );
  const ids = [
    ...effort.tickets.map(({ id }) => id),
    ...linked.map(({ target }) => leadingId(stemOf(target))?.id ?? ''),
    ...named,
  ];
  return ids.reduce(
    (highest, id) => Math.max(highest, Number(splitId(id)?.digits ?? 0)),
    Number(LAST_ID.exec(map.text)?.[0] ?? 0),
  );
}
