import { mkdir, readFile, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { ZodType } from 'zod';
import { Blocked, messageOf } from '../model/errors';
import { replaceFile } from './atomic-write';
import { hasErrorCode } from './error-code';
import { withLock } from './lock';

/** A small JSON file that several processes share. It is read anew each time, so a change anywhere counts at once. */
export class StoredJson<Value> {
  constructor(
    readonly path: string,
    /** Must make a whole value of `{}`, which is what a missing file holds. */
    private readonly schema: ZodType<Value>,
  ) {}

  async read(): Promise<Value> {
    try {
      return this.schema.parse(JSON.parse(await readFile(this.path, 'utf8')));
    } catch (error) {
      if (hasErrorCode(error, 'ENOENT')) return this.schema.parse({});
      throw new Blocked(`${this.path} cannot be read, so nothing that it would allow is done. ${messageOf(error)}`);
    }
  }

  async update(change: (value: Value) => void): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true });
    await withLock(join(await realpath(dirname(this.path)), basename(this.path)), async () => {
      const value = await this.read();
      change(value);
      await replaceFile(this.path, Buffer.from(`${JSON.stringify(this.schema.parse(value), null, 2)}\n`));
    });
  }
}
