/** All that a session's agent has said and done, one event to a line. The supervisor appends, and pages read. */
import { appendFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentEvent } from '../../model/conversation';
import { hasErrorCode } from '../../system/error-code';
import { readLogEnd } from './turn-log';

export const EVENTS_FILE = 'events.jsonl';
/** One read takes no more than this, however long the conversation is. No line is as long. */
const PAGE_BYTES = 256 * 1024;
const NEWLINE = 10;

interface InFolder {
  folder: string;
}

export interface EventPage {
  events: AgentEvent[];
  /** Byte offsets, for reading on in either direction. */
  start: number;
  end: number;
}

/** The line break comes first as well, so that a line which a crash cut short spoils no other. */
export function appendEvent({ folder }: InFolder, event: AgentEvent): void {
  const mayFollowCrash = event.type === 'turn-start' || event.type === 'turn-end';
  appendFileSync(join(folder, EVENTS_FILE), `${mayFollowCrash ? '\n' : ''}${JSON.stringify(event)}\n`);
}

function eventIn(line: string): AgentEvent[] {
  try {
    return [JSON.parse(line) as AgentEvent];
  } catch {
    return [];
  }
}

/** The last message of a turn, from the end of the log. */
export function lastMessageOf({ folder }: InFolder, turn: string): string {
  const events = readLogEnd(join(folder, EVENTS_FILE)).split('\n').flatMap(eventIn);
  const pieces = events.flatMap((event) => (event.type === 'text' && event.turn === turn ? event : []));
  return pieces.flatMap(({ id, text }) => (id === pieces.at(-1)?.id ? text : [])).join('');
}

/** The whole lines after the offset `after`, or else those before `before`, or else the last ones. */
export async function readEvents(
  { folder }: InFolder,
  { after, before }: { after?: number; before?: number } = {},
): Promise<EventPage> {
  const file = await open(join(folder, EVENTS_FILE)).catch((error: unknown) => {
    if (!hasErrorCode(error, 'ENOENT')) throw error;
  });
  if (!file) return { events: [], start: 0, end: 0 };
  try {
    const { size } = await file.stat();
    const to = Math.min(size, after === undefined ? (before ?? size) : after + PAGE_BYTES);
    const from = Math.min(to, after ?? Math.max(0, to - PAGE_BYTES));
    const { buffer } = await file.read(Buffer.alloc(to - from), 0, to - from, from);
    const first = after === undefined && from > 0 ? buffer.indexOf(NEWLINE) + 1 : 0;
    const last = Math.max(first, buffer.lastIndexOf(NEWLINE) + 1);
    const events = buffer.toString('utf8', first, last).split('\n').flatMap(eventIn);
    return { events, start: from + first, end: from + last };
  } finally {
    await file.close();
  }
}
