import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Workspace } from '../../dispatch/runner';
import type { DispatchedMap, LocatedTicket } from '../../dispatch/source';
import { allTickets, MAX_FILE_BYTES } from '../../model/effort';
import type { Ticket } from '../../model/ticket';
import { readCopies } from '../../system/kept-copies';
import { canonicalPath, isInside } from '../../system/paths';
import { isSameFile, type Citations } from './unsaved-work';

function textOf(ticket: Ticket): string {
  const { question, answer, details, proposal, reason, rejection, earlierAnswers, discussion = [] } = ticket;
  const comments = discussion.map(({ text }) => text);
  return [question, answer, details, proposal, reason, rejection, ...earlierAnswers, ...comments].join('\n');
}

/** A path may be written with either slash, escaped for Markdown or YAML, or as a URL. */
const plain = (text: string) =>
  text
    .replace(/[\\/]+/g, '/')
    .replace(/\/?_/g, '_')
    .replaceAll('%20', ' ');

/** Anything that may be a path: a word, or all that is in a link's brackets, in quotes or in a list item. */
function pathsIn(text: string): string[] {
  const patterns = [/([^\s`"'<>()[\],;]+)/g, /\]\(<?([^\n<>]+?)>?\)/g, /[`"]([^\n`"]+)[`"]/g, /^\s*- (.+)$/gm];
  const found = patterns.flatMap((pattern) => [...text.matchAll(pattern)].map(([, path = '']) => path));
  // A network path would make Windows contact the host that it names.
  return [...new Set(found.map((path) => path.replaceAll('%20', ' ').replace(/\.$/, '')))].filter(
    (path) => path.includes('/') && !/^[/\\]{2}|:\/\//.test(path),
  );
}

export async function citationsOf(
  { slug, directory }: Workspace,
  own: LocatedTicket | undefined,
  maps: readonly DispatchedMap[],
): Promise<Citations> {
  const ownText = own ? textOf(own.ticket) : '';
  const plainOwnText = plain(ownText);
  // By the folder's name, which is the same before and after a move.
  const [, ...pointers] = plain(maps.flatMap(({ route }) => allTickets(route.effort).map(textOf)).join('\n')).split(
    plain(`/${slug}/`),
  );
  const places = pathsIn(ownText).flatMap((path) =>
    (own?.tracker.roots ?? []).flatMap((root) => [resolve(root, path), resolve(root, path.replace(/^\.\.\//, ''))]),
  );
  const isCopy = (file: string, place: string) => {
    try {
      return isSameFile(file, place) && !isInside(canonicalPath(directory), canonicalPath(place));
    } catch {
      // Most of these words are no path at all.
      return false;
    }
  };
  const urlsOf = await readCopies(directory);
  const isPosted = (file: string) => {
    const entry = statSync(file, { throwIfNoEntry: false });
    if (!entry?.isFile() || entry.size > MAX_FILE_BYTES) return false;
    return urlsOf(readFileSync(file)).some((url) => ownText.includes(url));
  };
  return {
    pointsAt(path) {
      const parts = path.split('/');
      const folders = parts.slice(1).map((_, depth) => plain(parts.slice(0, depth + 1).join('/')));
      const namesWhole = (rest: string, folder: string) =>
        rest.startsWith(folder) && !/^[/.]?[\p{L}\p{N}_-]/u.test(rest.slice(folder.length));
      return pointers.some(
        (rest) => rest.startsWith(plain(path)) || folders.some((folder) => namesWhole(rest, folder)),
      );
    },
    names: (path) => plainOwnText.includes(plain(`${path}/`)),
    hasCopyOf: (file) => places.some((place) => isCopy(file, place)) || isPosted(file),
  };
}
