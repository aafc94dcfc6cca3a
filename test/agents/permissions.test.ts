import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSessions } from '../../src/runners/builtin/talks';
import { evidence } from '../unit/worker/site';
import { agentTest, LENIENT_REPOSITORY, RENT, SITE } from './site';

const write = (calls) => calls.write('notes.md', 'Ask the landlord.');
const report = (calls) => calls.resolve(evidence(RENT));

describe('what a real worker may do', () => {
  const triesBoth = {
    files: LENIENT_REPOSITORY,
    script: ({ prompts }, calls) =>
      // opencode 2 stops at each refusal, and is told to go on.
      [write(calls), calls.shell('mkdir made'), report(calls)].slice(prompts.length - 1),
  };
  agentTest(
    'a reader is refused an edit and a command beside the user’s own service, and can still report',
    triesBoth,
    async (site) => {
      await site.startService();
      site.configure({ permissions: 'read' });
      const { directory, events } = await site.turn(RENT, 'idle', () => false);
      assert.deepEqual(
        events.flatMap(({ type, title }) => (type === 'permission' ? title.replace(/ \S*[/\\]/, ' ') : [])),
        ['Edit: notes.md', 'Run: mkdir made'],
      );
      assert.deepEqual(
        ['notes.md', 'made'].filter((name) => existsSync(join(directory, name))),
        [],
      );
      assert.match(site.read(RENT), /Proposed resolution[^]*Rent is 900/);
      assert.ok(!site.model.lastAbout(RENT).tools.includes(site.calls.delegate('')[0]), 'It can start no sub-agent.');
    },
  );

  const reportsOwn = {
    script: ({ ticket }, calls) => [calls.resolve(evidence(ticket, { finding: `Found for ${ticket}` }))],
  };
  agentTest('two workers at once each report as themselves', reportsOwn, async (site) => {
    site.edit(SITE, '\nBlocked by: 01', '');
    site.configure({ capacity: 2 });
    assert.deepEqual((await site.turn(RENT)).started, [RENT, SITE]);
    await site.turn(SITE);
    for (const ticket of [RENT, SITE])
      assert.deepEqual([...new Set(site.read(ticket).match(/(?<=Found for )\S+md/g))], [ticket]);
  });

  // In CI, the test of a moved worktree covers this for opencode.
  const edits = {
    only: /^(?!opencode)/,
    script: async (_, calls, state) => {
      const [{ record }] = await readSessions(state);
      return [calls.write(join(record.directory, 'notes.md'), 'Rye.'), report(calls)];
    },
  };
  agentTest('an editor writes in its worktree unasked, and reports', edits, async (site) => {
    site.configure({ permissions: 'edit' });
    const { directory } = await site.turn(RENT);
    assert.equal(readFileSync(join(directory, 'notes.md'), 'utf8').trim(), 'Rye.');
    assert.match(site.read(RENT), /Proposed resolution[^]*Rent is 900/);
  });
});
