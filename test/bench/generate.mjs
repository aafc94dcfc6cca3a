// One seeded dependency graph, written in each of the three layouts that Wayfinder maps use.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SEED = 20261225;
const RESOLVED_SHARE = 0.4;
const QUESTION = 'Which storage layout keeps reads cheap while several sessions write at once? '.repeat(8).trim();
const ANSWER = 'One file per record, replaced by rename.';
const TYPES = [
  { word: 'grilling', type: 'DECISION', mode: 'HITL' },
  { word: 'research', type: 'EVIDENCE', mode: 'AFK' },
  { word: 'prototype', type: 'PROTOTYPE', mode: 'HITL' },
  { word: 'task', type: 'PREREQUISITE', mode: 'AFK' },
];

const pad = (number) => String(number).padStart(2, '0');
const body = (done, heading) => `## Question\n\n${QUESTION}\n${done ? `\n## ${heading}\n\n${ANSWER}\n` : ''}`;

const LAYOUTS = {
  contract: {
    header: 'Status: ACTIVE\nMap handle: .hermes/wayfinder/bench/map.md\nUpdated: 2026-01-01T00:00:00Z\n\n',
    handle: (number) => `tickets/T-${number}.md`,
    text: ({ number, blockers, done, type, mode }) =>
      `# Question ${number}\n\nID: T-${number}\nType: ${type}\nMode: ${mode}\nStatus: ${done ? 'RESOLVED' : 'OPEN'}\n` +
      `Blocked by: ${blockers.map((blocker) => `T-${blocker}`).join(', ') || 'none'}\nClaim: none\n\n` +
      body(done, 'Resolution'),
  },
  upstream: {
    handle: (number) => `issues/${pad(number)}-question-${number}.md`,
    text: ({ number, blockers, done, word }) =>
      `# Question ${number}\n\nType: ${word}\nStatus: ${done ? 'resolved' : 'open'}\n` +
      `Blocked by: ${blockers.map(pad).join(', ') || 'none'}\n\n${body(done, 'Answer')}`,
  },
  'front-matter': {
    linkPrefix: './',
    handle: (number) => `tickets/${pad(number)}-question-${number}.md`,
    text: ({ number, blockers, done, word }) =>
      `---\ntype: ${word}\nblocked_by: [${blockers.map(pad).join(', ')}]\n---\n\n` +
      `# Question ${number}\n\n${body(done, 'Answer')}`,
  },
};

/** Each ticket has up to three blockers, all earlier than itself, so there are no cycles. */
function makeTickets(count) {
  let seed = SEED;
  const below = (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
  return Array.from({ length: count }, (_, at) => {
    const drawn = Array.from({ length: at === 0 ? 0 : below(4) }, () => 1 + below(at));
    const blockers = [...new Set(drawn)].sort((a, b) => a - b);
    return { number: at + 1, blockers, done: at < count * RESOLVED_SHARE, ...TYPES[below(4)] };
  });
}

function mapText({ header = '', linkPrefix = '', handle }, tickets) {
  const decisions = tickets
    .filter(({ done }) => done)
    .map(({ number }) => `- [Question ${number}](${linkPrefix}${handle(number)}) — ${ANSWER}\n`);
  return (
    `# Bench\n\n${header}## Destination\n\nA storage design.\n\n## Notes\n\nNone.\n\n` +
    `## Decisions so far\n\n${decisions.join('')}\n` +
    '## Not yet specified\n\n- **Backups.** How they are taken.\n\n## Out of scope\n'
  );
}

/** Writes the maps under `root`, and returns each with the handles that should be on its frontier. */
export function generateMaps(count, root) {
  const tickets = makeTickets(count);
  const ready = tickets.filter(({ done, blockers }) => !done && blockers.every((number) => tickets[number - 1].done));
  return Object.entries(LAYOUTS).map(([name, layout]) => {
    const folder = join(root, name);
    mkdirSync(dirname(join(folder, layout.handle(1))), { recursive: true });
    writeFileSync(join(folder, 'map.md'), mapText(layout, tickets));
    for (const ticket of tickets) writeFileSync(join(folder, layout.handle(ticket.number)), layout.text(ticket));
    return { name, folder, frontier: ready.map(({ number }) => layout.handle(number)) };
  });
}
