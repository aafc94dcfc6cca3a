/** An agent's request for permission waits in the session's folder, where any window or terminal can answer it. */
import { existsSync, readFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { Blocked } from '../../model/errors';
import { replaceFile } from '../../system/atomic-write';
import { hasErrorCode } from '../../system/error-code';

const requestSchema = z.object({ id: z.uuid(), turn: z.string(), title: z.string(), detail: z.string().optional() });
export type PermissionRequest = z.infer<typeof requestSchema>;

interface InFolder {
  folder: string;
}

const requestPath = ({ folder }: InFolder) => join(folder, 'permission.json');
const answerPath = ({ folder }: InFolder, id: string) => join(folder, `permission-${id}`);

function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (hasErrorCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

function storedRequest(session: InFolder): PermissionRequest | undefined {
  const text = readIfThere(requestPath(session));
  return text === undefined ? undefined : requestSchema.parse(JSON.parse(text));
}

/** The request of this turn that nobody has answered. */
export function openPermission(session: InFolder, turn: string): PermissionRequest | undefined {
  const request = storedRequest(session);
  return request?.turn === turn && !existsSync(answerPath(session, request.id)) ? request : undefined;
}

/** The first answer stands. */
export async function answerPermission(session: InFolder, id: string, isAllowed: boolean): Promise<void> {
  const isOver = new Blocked('That request has been answered already, or its turn has ended.');
  if (storedRequest(session)?.id !== id) throw isOver;
  await writeFile(answerPath(session, id), isAllowed ? 'allow' : 'refuse', { flag: 'wx' }).catch((error: unknown) => {
    throw hasErrorCode(error, 'EEXIST') ? isOver : error;
  });
}

/** For the supervisor, which puts one request at a time. */
export function putPermission(session: InFolder, request: PermissionRequest): Promise<void> {
  return replaceFile(requestPath(session), Buffer.from(JSON.stringify(request)));
}

/** Nothing, until the answer is whole. */
export function permissionAnswer(session: InFolder, id: string): boolean | undefined {
  const answer = readIfThere(answerPath(session, id));
  return answer === 'allow' || answer === 'refuse' ? answer === 'allow' : undefined;
}

export async function withdrawPermission(session: InFolder, id: string): Promise<void> {
  await rm(requestPath(session), { force: true });
  await rm(answerPath(session, id), { force: true });
}
