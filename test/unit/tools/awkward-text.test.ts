/** Whatever is handed in reads back whole, or is refused with nothing written. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import fc from 'fast-check';
import { Blocked, InputError } from '../../../src/model/errors';
import { RESULT_TEMPLATES } from '../../../src/model/instructions';
import { ticketMessages } from '../../../webview/ticket/messages';
import { COMMANDS } from '../../../src/cli/commands/index';
import { claimTicket, concludeTicket } from '../../support/operations';
import { BACKENDS } from '../../support/backends';
import { fillTemplate } from '../../support/templates';
import { BUILD, execute, filesUnder } from '../worker/site';
import { draft, withBakery } from '../workflow/bakery';

const SEED = 13;
const PIECES = [
  ...[
    'PR #482',
    '#482',
    '!word',
    '&x',
    '*bold*',
    'a: b',
    'Why:',
    '"so"',
    "it's",
    '烤箱',
    '[WIP]',
    '{a}',
    '1,200',
    'null',
  ],
  ...['Status: resolved', 'Blocked by: 01', '## Answer', '# Title', '<!-- note -->', '<!--', '---', '- item', '> so'],
  ...['```', '```yaml\nkind: blocked\nreason: x\n```', '~~~', '__proto__', 'C:\\new', 'a | b', '(later)', 'Rye'],
];
const piece = fc.constantFrom(...PIECES);
const awkward = fc
  .tuple(piece, fc.array(fc.tuple(fc.constantFrom(' ', '\n', '\n\n'), piece), { minLength: 1, maxLength: 4 }))
  .map((parts) => parts.flat(2).join(''));

/** Plain YAML can hold this one, so that the plain form is not only ever refused. */
const HARMLESS = 'C#, "烤箱" & a!b';

const typed = (text) => ({ kind: 'prerequisite', done: text, evidence: text });
const FORMS = {
  plain: (text) => `kind: prerequisite\ndone: ${text.replaceAll('\n', '\n  ')}\nevidence: Seen.`,
  template: (text) => fillTemplate(RESULT_TEMPLATES.PREREQUISITE, text),
  json: (text) => JSON.stringify(typed(text)),
  typed,
};
/** YAML wraps plain text, so there only the line breaks may differ. */
const unwrapped = (text) => text.replace(/\s+/g, ' ');

async function refusalOf(work) {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof InputError || error instanceof Blocked) return error.message;
    throw error;
  }
}

/** Each door hands in a result, and gives the reason if it is refused. */
async function openDoors(b) {
  const { github, home } = b.place;
  const cwd = home.checkout;
  const server = github && { GH_HOST: github.url, GH_ENTERPRISE_TOKEN: github.addUser(b.acceptor) };
  const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, HOME: cwd, ...server };
  const words = (...args) => [join(BUILD, 'cli.js'), ...args, '--state', join(cwd, 'state')];
  const run = async (args, input = '') => {
    const { code, out, err } = await execute(process.execPath, words(...args), { cwd, env, input });
    return code === 0 ? undefined : out + err;
  };
  if (github) assert.equal(await run(['grant', 'bakery/shop']), undefined);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: words('mcp'), cwd, env }));
  const map = b.tracker.location;
  const services = { openMap: async () => b.tracker };
  return {
    close: () => client.close(),
    command: ({ token }, result) => run(['resolve', map, '--token', token], result),
    async mcp({ token }, result) {
      const { isError, content } = await client.callTool({ name: 'resolve', arguments: { map, token, result } });
      return isError ? content[0].text : undefined;
    },
    operation: ({ token }, result) => refusalOf(COMMANDS.resolve.run({ map, token, result }, { services })),
    editor({ ticket, token }, result) {
      const { outcome, seen } = ticketMessages.parse({ type: 'conclude', outcome: result, seen: ticket });
      return refusalOf(
        concludeTicket(b.tracker, { handle: ticket.handle, actor: b.person, by: { token }, seen }, outcome),
      );
    },
  };
}

/** A door, a form and how many texts. The command line writes to GitHub once a second, so most run in process there. */
const LOCAL = [
  ['command', 'plain', 8],
  ['command', 'template', 4],
  ['command', 'json', 4],
  ['mcp', 'typed', 12],
  ['operation', 'plain', 30],
  ['editor', 'typed', 12],
];
const GITHUB = [
  ['command', 'template', 1],
  ['mcp', 'typed', 1],
  ['operation', 'plain', 8],
  ['operation', 'template', 4],
  ['operation', 'json', 4],
  ['operation', 'typed', 4],
  ['editor', 'typed', 6],
];

describe('awkward text', () => {
  for (const backend of BACKENDS.slice(1)) {
    it(`reads back whole or is refused (${backend.name})`, function () {
      this.timeout(120_000);
      return withBakery(backend, async (b) => {
        const { github, home } = b.place;
        const cases = (github ? GITHUB : LOCAL).flatMap(([door, form, numRuns], at) =>
          fc.sample(awkward, { seed: SEED + at, numRuns }).map((text) => ({ door, form, text })),
        );
        cases.push({ door: 'operation', form: 'plain', text: HARMLESS });
        await b.chart(cases.map((_, at) => draft(`Job ${at}`, { type: 'PREREQUISITE', mode: 'AFK' })));
        const written = () =>
          github ? github.requests.filter(({ isWrite }) => isWrite).length : filesUnder(home.checkout);
        const doors = await openDoors(b);
        const plainEndings = new Set();
        try {
          for (const [at, { door, form, text }] of cases.entries()) {
            const claim = await claimTicket(b.tracker, b.acceptor, `Job ${at}`);
            const before = written();
            const refusal = await doors[door](claim, FORMS[form](text));
            const about = `${JSON.stringify(text)} as ${form} by ${door}: ${refusal ?? 'stored'}`;
            if (form === 'plain') plainEndings.add(refusal ? 'refused' : 'stored');
            else assert.equal(refusal, undefined, about);
            if (refusal) {
              assert.deepEqual(written(), before, about);
              continue;
            }
            const { status, answer, details, blockedBy } = await b.ticket(`Job ${at}`);
            assert.deepEqual([status, blockedBy], ['RESOLVED', []], about);
            if (form === 'plain') assert.equal(unwrapped(answer), unwrapped(text), about);
            else assert.deepEqual([answer, details.includes(text)], [text, true], about);
          }
        } finally {
          await doors.close();
        }
        assert.deepEqual([...plainEndings].sort(), ['refused', 'stored']);
      });
    });

    it(`reads back whole from a plan (${backend.name})`, async () => {
      const property = fc.asyncProperty(awkward, (text) =>
        withBakery(backend, async (b) => {
          const lists = { scope: [text], acceptance: [text, 'Sold'], fog: [text], outOfScope: [text] };
          const tickets = [{ title: 'Oven', question: text }];
          const plan = {
            name: 'Bakery',
            destination: 'Open.',
            notes: text,
            decisions: [{ title: 'Site', value: text }],
            tickets,
            ...lists,
          };
          const refusal = await refusalOf(
            COMMANDS.chart.run({ plan }, { services: { openHome: async () => b.place.home } }),
          );
          if (refusal) return assert.deepEqual([/would read as/.test(refusal), b.writes], [true, []], refusal);
          const {
            notes,
            scope,
            acceptance,
            fog,
            outOfScope,
            tickets: [site, oven],
          } = await b.effort();
          assert.deepEqual([notes, site.answer, oven.question], [text, text, text]);
          assert.deepEqual(
            [scope[0], acceptance[0], fog[0].title, outOfScope[0].title],
            Array(4).fill(unwrapped(text)),
          );
        }),
      );
      await fc.assert(property, { seed: SEED, numRuns: backend.name === 'GitHub' ? 5 : 40 });
    });
  }
});
