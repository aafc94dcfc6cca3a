import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { z } from 'zod';
import { paragraphs } from '../../format/write/records';
import { digestOf } from '../../model/digest';
import type { Ticket } from '../../model/ticket';
import { draftSchema, identitySchema, type Draft, type TicketIdentity } from '../../../webview/ticket/messages';
import { replaceFile } from '../../system/atomic-write';
import { coalesce } from '../../system/coalesce';
import { causeOf, hasErrorCode } from '../../system/error-code';
import { identityFromName, renamedTo } from './ticket-identity';

/** Version 0.1 stored no `ticket`. */
const fileSchema = draftSchema.extend({ ticket: identitySchema.optional() });

async function readDraftFile(path: string): Promise<z.infer<typeof fileSchema>> {
  return fileSchema.parse(JSON.parse(await readFile(path, 'utf8')));
}

function isEmpty({ outcomes, replaced = [], editing, rejection, comment }: Draft): boolean {
  return outcomes.length + replaced.length === 0 && !editing && rejection === undefined && !comment;
}

/** The forms of `kept` are shown. Those of `other` go under `replaced`, where the user can restore them. */
function merge(kept: Draft, other: Draft): Draft {
  if (isEmpty(kept)) return other;
  if (isEmpty(other)) return kept;
  const comment = paragraphs(kept.comment, other.comment) || undefined;
  return {
    ...other,
    ...kept,
    ...(comment && { comment }),
    replaced: [...(kept.replaced ?? []), ...(other.replaced ?? []), ...other.outcomes],
  };
}

/** One ticket's draft, in a file of its own, since the editor's key-value storage is only flushed now and then. */
export class StoredDraft {
  private readonly folder: string;
  private path: string;
  private identity: TicketIdentity | undefined;
  private stored: Promise<Draft> | undefined;
  private latest: Draft | undefined;
  private readonly writeSoon = coalesce(() => this.write());

  constructor(
    storage: string,
    private readonly map: string,
    handle: string,
    /** Told where a draft that could not be read has been put. */
    private readonly onSetAside: (path: string, cause: string) => void,
  ) {
    this.folder = join(storage, 'drafts');
    this.path = this.pathOf(handle);
  }

  async read(): Promise<Draft> {
    const stored = await (this.stored ??= this.load());
    // What was typed during the wait is newer.
    return this.latest ?? stored;
  }

  save(draft: Draft): Promise<void> {
    this.latest = draft;
    return this.writeSoon();
  }

  /** Records what the ticket is called now, so that the draft can be found after a rename. */
  async identify(identity: TicketIdentity): Promise<void> {
    const stored = await this.read();
    if (JSON.stringify(identity) === JSON.stringify(this.identity)) return;
    this.identity = identity;
    if (!isEmpty(this.latest ?? stored)) await this.save(this.latest ?? stored);
  }

  /** Follows the ticket to its new handle. Returns whether that had a draft too, which is now part of this one. */
  async moveTo(identity: TicketIdentity): Promise<boolean> {
    const [from, to] = [this.path, this.pathOf(identity.handle)];
    const [stored, other] = [await this.read(), await this.load(to)];
    [this.path, this.identity] = [to, identity];
    await this.save(merge(this.latest ?? stored, other));
    await rm(from, { force: true });
    return !isEmpty(other);
  }

  /** Takes in the drafts that were stored under this ticket's former handles. */
  async adoptFormer(ticket: Ticket, tickets: readonly Ticket[], guessHandles: () => Promise<string[]>): Promise<void> {
    let guesses: Promise<string[]> | undefined;
    for (const name of await readdir(this.folder).catch(() => [])) {
      const path = join(this.folder, name);
      if (path === this.path || !name.endsWith('.json')) continue;
      const file = await readDraftFile(path).catch(() => undefined);
      if (!file) continue;
      const { ticket: recorded, ...draft } = file;
      // A file's name is a digest of its map and handle, so it confirms a guess and rules out other maps.
      const handles = recorded ? [recorded.handle] : await (guesses ??= guessHandles());
      const handle = handles.find((guess) => this.pathOf(guess) === path);
      if (handle === undefined) continue;
      const was = recorded ?? { ...identityFromName(handle), title: draft.editing?.from.title };
      if (renamedTo(was, tickets, recorded ? undefined : draft.answering?.question) !== ticket) continue;
      await this.save(merge(await this.read(), draft));
      await rm(path, { force: true });
    }
  }

  private pathOf(handle: string): string {
    return join(this.folder, `${digestOf([this.map, handle])}.json`);
  }

  private async load(path = this.path): Promise<Draft> {
    try {
      const { ticket, ...draft } = await readDraftFile(path);
      this.identity ??= ticket;
      return draft;
    } catch (error) {
      if (!hasErrorCode(error, 'ENOENT', 'ENOTDIR')) {
        // It may still hold the user's words, and the next keystroke would replace it.
        const aside = path.replace(/\.json$/, `.${Date.now()}.txt`);
        const kept = await rename(path, aside).then(
          () => aside,
          () => path,
        );
        this.onSetAside(kept, error instanceof Error && 'errno' in error ? causeOf(error) : 'it is damaged');
      }
      return draftSchema.parse({});
    }
  }

  private async write(): Promise<void> {
    await this.stored;
    const { latest: draft, path, identity: ticket } = this;
    if (!draft || isEmpty(draft)) {
      await rm(path, { force: true });
      return;
    }
    await mkdir(dirname(path), { recursive: true });
    await replaceFile(path, Buffer.from(JSON.stringify({ ...draft, ticket })));
  }
}
