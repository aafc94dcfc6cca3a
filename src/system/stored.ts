import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { ZodType } from 'zod';
import { Blocked } from '../model/errors';
import { makeFolder, replaceFile, writing } from './atomic-write';
import { causeOf, hasErrorCode } from './error-code';
import { withLock } from './lock';
import { canonicalPath } from './paths';

/** A small JSON file that several processes share. It is read anew each time, so a change anywhere counts at once. */
export class StoredJson<Value> {
  constructor(
    readonly path: string,
    /** Must make a whole value of `{}`, which is what a missing file holds. */
    private readonly schema: ZodType<Value>,
  ) {}

  async read(): Promise<Value> {
    try {
      // Windows editors may save it with a byte-order mark.
      return this.schema.parse(JSON.parse((await readFile(this.path, 'utf8')).replace(/^\ufeff/, '')));
    } catch (error) {
      if (hasErrorCode(error, 'ENOENT')) return this.schema.parse({});
      throw new Blocked(`${this.path} cannot be read, so nothing that it would allow is done: ${causeOf(error)}`);
    }
  }

  async update(change: (value: Value) => void): Promise<void> {
    await writing(this.path, () => makeFolder(dirname(this.path)));
    await withLock(join(canonicalPath(dirname(this.path)), basename(this.path)), async () => {
      const value = await this.read();
      change(value);
      await replaceFile(this.path, Buffer.from(`${JSON.stringify(this.schema.parse(value), null, 2)}\n`));
    });
  }
}
