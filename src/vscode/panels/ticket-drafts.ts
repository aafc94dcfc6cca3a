import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { digestOf } from '../../model/digest';
import { draftSchema, type Draft } from '../../pages/ticket';
import { replaceFile } from '../../system/atomic-write';
import { coalesce } from '../../system/coalesce';
import { causeOf, hasErrorCode } from '../../system/error-code';

/** One ticket's draft, in a file of its own, since the editor's key-value storage is only flushed now and then. */
export class StoredDraft {
  private readonly path: string;
  private stored: Promise<Draft> | undefined;
  private latest: Draft | undefined;
  private readonly writeSoon = coalesce(() => this.write());

  constructor(
    storage: string,
    map: string,
    handle: string,
    /** Told where a draft that could not be read has been put. */
    private readonly onSetAside: (path: string, cause: string) => void,
  ) {
    this.path = join(storage, 'drafts', `${digestOf([map, handle])}.json`);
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

  private async load(): Promise<Draft> {
    try {
      return draftSchema.parse(JSON.parse(await readFile(this.path, 'utf8')));
    } catch (error) {
      if (!hasErrorCode(error, 'ENOENT', 'ENOTDIR')) {
        // It may still hold the user's words, and the next keystroke would replace it.
        const aside = this.path.replace(/\.json$/, `.${Date.now()}.txt`);
        const kept = await rename(this.path, aside).then(
          () => aside,
          () => this.path,
        );
        this.onSetAside(kept, error instanceof Error && 'errno' in error ? causeOf(error) : 'it is damaged');
      }
      return draftSchema.parse({});
    }
  }

  private async write(): Promise<void> {
    await this.stored;
    const draft = this.latest;
    if (!draft || (draft.outcomes.length === 0 && !draft.editing && draft.rejection === undefined)) {
      await rm(this.path, { force: true });
      return;
    }
    await mkdir(dirname(this.path), { recursive: true });
    await replaceFile(this.path, Buffer.from(JSON.stringify(draft)));
  }
}
