/** The map as it stood when the agent was last briefed. An agent has no token, so it may be unable to read the real one. */
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Effort } from '../../model/effort';
import { replaceFile } from '../../system/atomic-write';
import { unlessMissing } from '../../system/error-code';
import type { StoredSession } from './session-store';

type StoredEffort = Omit<Effort, 'indexed'> & { indexed: string[] };

const pathOf = ({ folder }: StoredSession) => join(folder, 'map.json');

export async function keepMapCopy(session: StoredSession, effort: Effort): Promise<void> {
  if (effort.hasAccounts) await writeMapCopy(session, effort);
}

export async function writeMapCopy(session: StoredSession, effort: Effort): Promise<void> {
  await mkdir(session.folder, { recursive: true });
  await replaceFile(pathOf(session), Buffer.from(JSON.stringify({ ...effort, indexed: [...effort.indexed] })));
}

export async function readMapCopy(session: StoredSession): Promise<Effort | undefined> {
  const text = await unlessMissing(readFile(pathOf(session), 'utf8'));
  if (text === undefined) return undefined;
  const stored = JSON.parse(text) as StoredEffort;
  return { ...stored, indexed: new Set(stored.indexed) };
}
