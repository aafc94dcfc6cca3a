import { digestOf } from '../model/digest';
import { keyText } from './binding';
import type { Placed } from './board';

const LONGEST_SLUG = 46;

const slugged = (text: string) =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');

function effortName({ tracker }: Placed): string {
  return (
    tracker.mapHandle
      .split('/')
      .slice(0, -1)
      .findLast((part) => !/^(?:\..*|wayfinder|docs)$/i.test(part)) ?? 'map'
  );
}

/** The name of the worktree and its branch. Being predictable, it makes a repeated create visible. */
export function slugFor(prefix: string, placed: Placed): string {
  const { ticket, key } = placed;
  if (ticket.issue) return `${prefix}-${ticket.issue.number}`;
  const [effort, id] = [effortName(placed), ticket.id];
  const slug = `${prefix}-${slugged(effort)}-${slugged(id)}`;
  if (slug.length <= LONGEST_SLUG && [effort, id].every((part) => slugged(part) === part.toLowerCase())) return slug;
  // Where cutting or folding could make two tickets' names the same, a digest keeps them apart.
  return [prefix, slugged(effort.slice(0, 8)), slugged(id.slice(0, 8)), digestOf(keyText(key)).slice(0, 6)]
    .filter(Boolean)
    .join('-');
}

export function sessionTitle(placed: Placed): string {
  const { issue, id } = placed.ticket;
  return (issue ? `${issue.repository}#${issue.number}` : `${effortName(placed)}#${id}`).slice(0, 200);
}
