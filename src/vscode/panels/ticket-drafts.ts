import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { digestOf } from '../../model/digest';
import { draftSchema, type Draft } from '../../pages/ticket';
import { replaceFile } from '../../system/atomic-write';
import { coalesce } from '../../system/coalesce';

/** One ticket's draft, in a file of its own, since the editor's key-value storage is only flushed now and then. */
export class StoredDraft {
  private readonly path: string;
  private latest: Draft | undefined;
  private readonly writeSoon = coalesce(() => this.write());

  constructor(storage: string, map: string, handle: string) {
    this.path = join(storage, 'drafts', `${digestOf([map, handle])}.json`);
  }

  async read(): Promise<Draft> {
    const stored = await readFile(this.path, 'utf8').catch(() => '{}');
    return (this.latest ??= draftSchema.parse(JSON.parse(stored)));
  }

  save(draft: Draft): Promise<void> {
    this.latest = draft;
    return this.writeSoon();
  }

  private async write(): Promise<void> {
    const draft = this.latest;
    if (!draft || (draft.outcomes.length === 0 && !draft.editing && draft.rejection === undefined)) {
      await rm(this.path, { force: true });
      return;
    }
    await mkdir(dirname(this.path), { recursive: true });
    await replaceFile(this.path, Buffer.from(JSON.stringify(draft)));
  }
}
