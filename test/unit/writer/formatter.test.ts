import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { format } from 'prettier';
import { makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { readProposal } from '../../../src/format/packets/outcome-packets';
import { tidy } from '../../../src/format/write/protect';
import { assess } from '../../../src/model/assessment';
import { digestOf, isSameRoute, routeDigest, textDigest } from '../../../src/model/digest';
import { outcomeSchema } from '../../../src/model/outcome';
import { oneLine } from '../../../src/model/words';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { claimTicket, concludeTicket, handOff, previewReconcile, releaseClaim } from '../../support/operations';
import { joined, oneOf, userText } from '../../fuzz/texts';
import { BACKENDS } from '../../support/backends';
import { copyFixture } from '../release/v1';
import { draft, READINESS, withBakery } from '../workflow/bakery';
import { DIALECTS, filesIn } from './dialects';
import { withEffort } from './effort-on-disk';

const WRAPS = ['preserve', 'always', 'never'];
const LONG = 'The ovens that we looked at in the spring were all too wide for the door at the back of the shop';
const RUNS = { numRuns: Number(process.env.WAYFINDER_TEST_RUNS ?? 25), seed: 13 };

async function runPrettier({ location }, proseWrap) {
  const folder = dirname(location);
  for (const name of readdirSync(folder, { recursive: true }).filter((file) => /\.(?:md|yaml)$/.test(file))) {
    const filepath = join(folder, name);
    writeFileSync(filepath, await format(readFileSync(filepath, 'utf8'), { filepath, proseWrap }));
  }
}

/** Only an answer keeps its very line breaks. */
async function readingOf(tracker) {
  const { effort, route, gate, findings } = assess(await tracker.read(), Date.now());
  const plain = (entries) => entries.map((entry) => entry.plain);
  return {
    map: [effort.title, effort.status, effort.acceptor, oneLine(effort.goal), oneLine(effort.notes), effort.scope],
    lists: [effort.acceptance, plain(effort.fog), plain(effort.outOfScope), plain(effort.index)],
    route: [routeDigest(effort), route.frontier.map(({ id }) => id), Object.values(gate).map(({ met }) => met)],
    findings: findings.map(({ code, handle }) => [code, handle]),
    repairs: previewReconcile(effort).length,
    tickets: effort.tickets.map((ticket) => ({
      ...ticket,
      question: oneLine(ticket.question),
      details: ticket.details.replace(/[\s\\"']|^- (?=$)/g, ''),
      constraints: oneLine(ticket.constraints),
      reason: oneLine(ticket.reason),
      rejection: oneLine(ticket.rejection),
      proposal: ticket.proposal && readProposal(ticket.proposal, 'decision'),
      lines: undefined,
    })),
  };
}

async function assertSurvives(tracker, proseWrap) {
  const before = await readingOf(tracker);
  await runPrettier(tracker, proseWrap);
  assert.deepEqual(await readingOf(tracker), before);
}

const prose = joined(
  oneOf(LONG, 'Status: done', 'Blocked by: 02', 'see `a  b`', 'a_b', '*so*', '1.', '#4', '烤箱很大'),
  5,
  ' ',
);
const anyText = fc.oneof(userText, prose).map(tidy);

describe('The digest of an answer', () => {
  it('changes with any real edit', () => {
    for (const [before, after] of [
      ['250. No more.', '900. No more.'],
      ['>= 18', '= 18'],
      ['> 5', '5'],
      ['1,5', '15'],
    ])
      assert.notEqual(textDigest(before), textDigest(after), before);
  });

  it('stays the same when Prettier rewrites an answer that was not protected', async () => {
    const quoted = `> ${LONG} ${LONG}`;
    const answer = `Use *only* __these__:\n* flour\n* salt\n\n1) a\n1) b\n5) c\n\n${quoted}\n\n|a|b|\n|-|-|\n|1|2|\n\n\`\`\`js\nconst a = {b: 'c'}\n\`\`\``;
    for (const proseWrap of WRAPS)
      assert.equal(textDigest(await format(answer, { parser: 'markdown', proseWrap })), textDigest(answer));
  });

  it('keeps an approval of the first release through Prettier’s usual changes', () => {
    const answer = 'Use *only* __these__:\n* flour\n* salt';
    const recorded = `sha256:${digestOf(['Open a bakery.', [[], []], [JSON.stringify(['01', 'resolved', oneLine(answer)])]])}`;
    return withEffort({ 'issues/01.md': `# Dough\n\n## Answer\n\n${answer}\n` }, async ({ tracker }) => {
      await runPrettier(tracker, 'preserve');
      const effort = await tracker.read();
      assert.notEqual(oneLine(effort.tickets[0].answer), oneLine(answer));
      assert.equal(isSameRoute(effort, recorded), true);
    });
  });
});

describe('After Prettier', () => {
  for (const proseWrap of WRAPS) {
    // Front matter after a blank line is prose to Prettier, which fills it into one heading.
    const dialects = Object.keys(DIALECTS).filter(
      (name) => proseWrap === 'preserve' || name !== 'invalid front matter',
    );
    for (const dialect of dialects) {
      it(`a claim, an answer and a release hold in ${dialect} tickets, with prose wrap ${proseWrap}`, () =>
        withEffort(filesIn(dialect), async ({ tracker, ticket }) => {
          const other = await claimTicket(tracker, 'a_very*long name of an agent, in its second session', '02');
          const { token } = await claimTicket(tracker, 'Wayfinder dispatch', '03');
          await assertSurvives(tracker, proseWrap);
          const value = 'The portal shows:\nStatus: shipped\nBlocked by: customs paperwork';
          const outcome = outcomeSchema.parse({ kind: 'decision', value, owner: 'Ann', rationale: LONG });
          await concludeTicket(
            tracker,
            { handle: '03', actor: { kind: 'person', name: 'Ann' }, by: { token } },
            outcome,
          );
          await releaseClaim(tracker, other.ticket);
          await assertSurvives(tracker, proseWrap);
          const [released, resolved] = [await ticket('02'), await ticket('03')];
          assert.deepEqual([released.status, resolved.status, resolved.answer], ['OPEN', 'RESOLVED', value]);
        }));
    }

    it(`any text reads the same, and its approval stands, with prose wrap ${proseWrap}`, async function () {
      this.timeout(RUNS.numRuns * 2000);
      const property = fc.asyncProperty(oneOf(...BACKENDS.slice(0, 2)), anyText, anyText, (backend, answer, text) =>
        withBakery(backend, async (bakery) => {
          const entry = `Not ${text}`;
          const input = {
            destination: text,
            notes: text,
            scope: [entry],
            acceptance: [entry, 'Sold'],
            outOfScope: [entry],
          };
          await bakery.chart([draft('Oven', { question: text }), draft('Menu', { blockers: ['Oven'] })], input);
          const more = { rationale: text, constraints: text, rejected_alternatives: [entry] };
          await bakery.advance('Oven', 'decision', { value: answer, ...more });
          await bakery.advance('Menu');
          await bakery.advance(READINESS, 'readiness');
          await handOff(bakery.tracker, 'READY_FOR_SPEC');
          await assertSurvives(bakery.tracker, proseWrap);
          const { gate, effort } = await bakery.assess();
          assert.deepEqual(
            [gate.readiness.met, effort.tickets[0].answer, effort.scope],
            [true, answer, [oneLine(entry)]],
          );
        }),
      );
      await fc.assert(property, RUNS);
    });

    it(`the maps of the first release read the same, with prose wrap ${proseWrap}`, async () => {
      const scratch = makeScratchFolder();
      try {
        for (const map of ['.hermes/wayfinder/bakery', '.scratch/market-stall'])
          await assertSurvives(new LocalTracker(join(copyFixture('maps', scratch), map)), proseWrap);
      } finally {
        removeFolder(scratch);
      }
    });

    it(`the first release's quotations and long lines gain no field, with prose wrap ${proseWrap}`, () => {
      const head = '# Permit\n\nType: task\nStatus: resolved\n\n## Question\n\nGet it.\n\n## Answer\n\n';
      const quoted = 'The portal shows:\nStatus: shipped\nBlocked by: customs paperwork';
      const long = `${LONG.slice(0, 76)} Blocked by: customs paperwork`;
      const files = {
        'issues/01.md': `${head}<!-- verbatim -->\n${quoted.replace(/^/gm, '> ')}\n`,
        'issues/02.md': `${head}${long}\n`,
      };
      return withEffort(files, async ({ tracker }) => {
        await runPrettier(tracker, proseWrap);
        assert.deepEqual(
          (await tracker.read()).tickets.map(({ answer, problems }) => [oneLine(answer), problems]),
          [quoted, long].map((answer) => [oneLine(answer), []]),
        );
      });
    });
  }
});
