import assert from 'node:assert/strict';
import { MAX_FILE_BYTES, MAX_TICKETS } from '../../../src/model/effort';
import { assessFiles } from './helper';
import { map, open, ticket } from './samples';

const fill = (unit) => unit.repeat(Math.floor((MAX_FILE_BYTES - 1000) / Buffer.byteLength(unit)));
const numbered = (count, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`issues/${at + 1}.md`, text(at + 1)]));

// Nothing here is timed: work that grew with the square of these sizes would simply never finish.
describe('reading at the limits', () => {
  const runs = {
    'one word': fill('x'),
    spaces: `x${fill(' ')}x`,
    'nested brackets': fill('[(').slice(0, 2 ** 20 - 500) + fill(')]').slice(0, 2 ** 20 - 500),
    dashes: fill('-'),
    digits: fill('1'),
    'open comments': fill('<!--'),
  };
  for (const [name, run] of Object.entries(runs)) {
    it(`reads tickets with 2 MiB of ${name} in each place`, async () => {
      const texts = [
        run,
        open('none', run),
        open(run),
        ticket(`Status: ${run}`),
        ticket(`Claim: ${run}`),
        `---\nblocked_by: ${run}\n---\n`,
      ];
      const { effort } = await assessFiles(numbered(texts.length, (number) => texts[number - 1]));
      assert.equal(effort.tickets.length, texts.length);
    });

    it(`reads maps with 2 MiB of ${name} in each list`, async () => {
      for (const place of ['destination', 'decisions', 'fog', 'out']) {
        const { route } = await assessFiles({ 'map.md': map({ [place]: `- ${run}` }), 'issues/01-a.md': open() });
        assert.equal(route.frontier.length, 1);
      }
    });
  }

  it('reads 2 MiB of fields, in the header and below it', async () => {
    const fields = fill('Blocked by: 1\n');
    const texts = [open(), fields, ticket('', `\n${fields}`)];
    const { route } = await assessFiles(numbered(3, (number) => texts[number - 1]));
    assert.deepEqual(
      route.frontier.map(({ id }) => id),
      ['1'],
    );
  });

  it('holds a ticket with more than 500 fields and ticket sections, and names the limit', async () => {
    const texts = [ticket('', '\n## Answer\n\nRye.\n'.repeat(501)), ticket('', '\n## Log\n\nRye.\n'.repeat(501))];
    const { route, findings } = await assessFiles(numbered(2, (number) => texts[number - 1]));
    assert.deepEqual(
      route.frontier.map(({ id }) => id),
      ['2'],
    );
    assert.match(findings.find(({ code }) => code === 'unreadable-file').message, /more than 500/);
  });

  for (const [name, value] of Object.entries({
    'is nested too deeply to parse': `${'['.repeat(15_000)}\n  rye`,
    'contains itself': '&list [*list]',
  })) {
    it(`holds a ticket whose front matter ${name}`, async () => {
      const { route, effort } = await assessFiles({ 'issues/1.md': `---\nblocked_by: ${value}\n---\n` });
      assert.ok(route.heldBecause(effort.tickets[0]));
    });
  }

  it('reads a scope of 200,000 bullets', async () => {
    const { effort } = await assessFiles({ 'map.md': map({ destination: `Scope:\n\n${'- rye\n'.repeat(200_000)}` }) });
    assert.equal(effort.scope.length, 200_000);
  });

  it('follows a chain of 10,000 successors in another effort', async () => {
    const theirs = numbered(10_000, (number) =>
      ticket(number < 10_000 ? `Status: superseded by ${number + 1}` : 'Status: resolved'),
    );
    const files = Object.entries({ ...theirs, 'map.md': map() }).map(([name, text]) => [`../mill/${name}`, text]);
    const { route } = await assessFiles({
      ...Object.fromEntries(files),
      'issues/1.md': open('../../mill/issues/1.md'),
    });
    assert.equal(route.frontier.length, 1);
  });

  it('follows a chain of 10,000 blockers that closes into a cycle', async () => {
    const { route, findings } = await assessFiles(numbered(10_000, (number) => open(String((number % 10_000) + 1))));
    assert.deepEqual(route.frontier, []);
    assert.equal(findings.filter(({ code }) => code === 'blocker-cycle').length, 10_000);
  });

  it('follows a chain of 10,000 successors', async () => {
    const text = (number) =>
      number < 10_000 ? ticket(`Status: superseded by ${number + 1}`) : open(number === 10_000 ? 'none' : '1');
    const { route } = await assessFiles(numbered(10_001, text));
    assert.deepEqual(
      route.frontier.map(({ id }) => id),
      ['10000'],
    );
  });

  it('refuses a map with more than 20,000 tickets, and names the limit', async () => {
    await assert.rejects(assessFiles(numbered(MAX_TICKETS + 1, () => '')), /more than 20,000 tickets/);
  });

  it('refuses a map past 2 MiB, and names the limit', async () => {
    await assert.rejects(assessFiles({ 'map.md': map().padEnd(MAX_FILE_BYTES + 1) }), /2 MiB/);
  });
});
