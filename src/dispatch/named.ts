import { posix } from 'node:path';
import { idKey, leadingId } from '../model/ticket-id';
import { titleKey } from '../model/words';

/** Whether a person who typed `name` means this ticket, judged from what the dispatcher has stored of it. */
export function isNamed({ handle, title }: { handle: string; title: string }, name: string): boolean {
  const id = leadingId(posix.parse(handle).name)?.id;
  return handle === name || titleKey(title) === titleKey(name) || (id !== undefined && idKey(id) === idKey(name));
}
