import { posix } from 'node:path';
import { digestOf } from '../../model/digest';
import { keyText } from '../../dispatch/binding';
import type { LocatedTicket } from '../../dispatch/source';
import { effortNameIn } from './file-names';

const LONGEST_SLUG = 46;

const slugged = (text: string) =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');

function effortName({ tracker }: LocatedTicket): string {
  return effortNameIn(posix.dirname(tracker.mapHandle)) ?? 'map';
}

export function slugFor(prefix: string, located: LocatedTicket): string {
  const { ticket, key } = located;
  const [effort, id] = [effortName(located), ticket.id];
  const slug = `${prefix}-${slugged(effort)}-${slugged(id)}`;
  if (slug.length <= LONGEST_SLUG && [effort, id].every((part) => slugged(part) === part.toLowerCase())) return slug;
  // Where cutting or folding could make two tickets' names the same, a digest keeps them apart.
  return [prefix, slugged(effort.slice(0, 8)), slugged(id.slice(0, 8)), digestOf(keyText(key)).slice(0, 6)]
    .filter(Boolean)
    .join('-');
}

export function sessionTitle(located: LocatedTicket): string {
  return `${effortName(located)}#${located.ticket.id}`.slice(0, 200);
}
