/** A draft waits in the state folder, whichever agent made it, until a person writes or discards it. */
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { digestOf } from '../../model/digest';
import { draftSchema, type Draft } from '../../model/spec-draft';
import { STAGE_KEYS, type Stage } from '../../model/stages';
import { StoredJson } from '../../system/stored';

export const DRAFTS_FOLDER = 'spec-drafts';

const storedSchema = z.object({
  version: z.literal(1, 'It was written by a newer Wayfinder.').default(1),
  map: z.string().optional(),
  draft: draftSchema.optional(),
  /** Set from when a write begins until it has finished: the spec and build tickets that were there before it. */
  before: z.array(z.string()).optional(),
});

export const keyOfDraft = (draft: Draft) => digestOf(draftSchema.parse(draft));

const prefixOf = (map: string) => digestOf(map).slice(0, 16);

/** Each map has one for each stage. */
export class DraftStore extends StoredJson<z.infer<typeof storedSchema>> {
  constructor(
    readonly stateFolder: string,
    readonly map: string,
    readonly stage: Stage,
  ) {
    super(join(stateFolder, DRAFTS_FOLDER, `${prefixOf(map)}-${stage}.json`), storedSchema);
  }

  /** Those that have a file. One that cannot be read is found only if its map is among the `known`. */
  static async all(stateFolder: string, known: readonly string[]): Promise<DraftStore[]> {
    const stores = [];
    for (const name of await readdir(join(stateFolder, DRAFTS_FOLDER)).catch(() => [])) {
      const stage = STAGE_KEYS.find((one) => name.endsWith(`-${one}.json`));
      if (!stage) continue;
      const map = await new StoredJson(join(stateFolder, DRAFTS_FOLDER, name), storedSchema).read().then(
        (stored) => stored.draft && stored.map,
        () => known.find((one) => name.startsWith(prefixOf(one))),
      );
      if (map !== undefined) stores.push(new DraftStore(stateFolder, map, stage));
    }
    return stores;
  }

  put(draft: Draft): Promise<void> {
    return this.update((stored) =>
      Object.assign(stored, { map: this.map, draft, before: stored.draft && stored.before }),
    );
  }

  /** It also takes away a file that cannot be read. */
  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }
}
