import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { findTicket } from '../../../src/app/find-ticket';

export const MAP = '# Bakery\n\n## Destination\n\nOpen a bakery.\n\n## Decisions so far\n';
export const CLAIM = { owner: 'ann', time: '2026-05-03T10:00:00Z', token: '0123456789abcdef' };
export const CLAIM_TEXT = 'ann 2026-05-03T10:00:00Z 0123456789abcdef';

/** Runs `work` on an effort of real files. Tickets are named by id, in changes too. */
export async function withEffort(files, work) {
  const folder = mkdtempSync(join(tmpdir(), 'wayfinder-writer-'));
  const path = (handle) => join(folder, handle);
  try {
    for (const [handle, content] of Object.entries({ 'map.md': MAP, ...files })) {
      mkdirSync(dirname(path(handle)), { recursive: true });
      writeFileSync(path(handle), content);
    }
    const tracker = new LocalTracker(folder);
    const write = (action) => tracker.change(async (writer) => action(writer, await writer.read()));
    return await work({
      tracker,
      path,
      bytes: (handle) => readFileSync(path(handle)),
      text: (handle) => readFileSync(path(handle), 'utf8'),
      ticket: async (id) => findTicket(await tracker.read(), id),
      claim: (id, claim = CLAIM) => write((writer, effort) => writer.claim(findTicket(effort, id), claim)),
      change: (id, ...changes) =>
        write((writer, effort) =>
          writer.changeTicket(findTicket(effort, id), ...changes.map((change) => withTickets(effort, change))),
        ),
      create: (ticket = {}) =>
        write((writer, effort) => {
          const usual = { title: 'Hire a baker', question: 'Who?', type: 'EVIDENCE', mode: 'AFK', blockers: [] };
          return writer.createTicket(withTickets(effort, { ...usual, ...ticket }));
        }),
      editMap: (edit) => write((writer) => writer.editMap(edit)),
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function withTickets(effort, change) {
  const find = (id) => id && findTicket(effort, id);
  const { blockers, blocker, successor } = change;
  return { ...change, blockers: blockers?.map(find), blocker: find(blocker), successor: find(successor) };
}

/** All that a ticket means, apart from where and in which words it says so. */
export function meaningOf(ticket) {
  const keys =
    'id title type mode status nonBlocking claim blockedBy successor stillHolds question answer details reason proposal problems';
  return Object.fromEntries(keys.split(' ').map((key) => [key, ticket[key]]));
}
