import { join } from 'node:path';
import { z } from 'zod';
import { StoredJson } from '../../system/stored';

const grantSchema = z.object({
  /** The origin of the host's pages. */
  host: z.string(),
  /** The repository's id, which a rename keeps and a new owner of its name does not get. */
  id: z.string(),
  /** What it was called when it was granted. */
  name: z.string(),
  grantedAt: z.string(),
});
const fileSchema = z.object({ grants: z.array(grantSchema).default([]) });

export type Grant = z.infer<typeof grantSchema>;
type Key = Pick<Grant, 'host' | 'id'>;

const isSame = (a: Key, b: Key) => a.host === b.host && a.id === b.id;

/** The repositories that the user lets Wayfinder write to. Nothing is cached, so revoking stops every process. */
export class Grants {
  private readonly file: StoredJson<z.infer<typeof fileSchema>>;

  constructor(stateFolder: string) {
    this.file = new StoredJson(join(stateFolder, 'grants.json'), fileSchema);
  }

  async list(): Promise<Grant[]> {
    return (await this.file.read()).grants;
  }

  async has(repository: Key): Promise<boolean> {
    return (await this.list()).some((grant) => isSame(grant, repository));
  }

  grant({ host, id, name }: Omit<Grant, 'grantedAt'>): Promise<void> {
    const added = { host, id, name, grantedAt: new Date().toISOString() };
    return this.file.update((stored) => {
      stored.grants = [...stored.grants.filter((grant) => !isSame(grant, added)), added];
    });
  }

  revoke(repository: Key): Promise<void> {
    return this.file.update((stored) => {
      stored.grants = stored.grants.filter((grant) => !isSame(grant, repository));
    });
  }
}
