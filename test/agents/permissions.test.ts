import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { evidence } from '../unit/worker/site';
import { AGENT, LENIENT_REPOSITORY } from './agent';
import { agentTest, RENT, SITE } from './site';

const write = (calls) => calls.write('notes.md', 'Ask the landlord.');
const report = (calls) => calls.resolve(evidence(RENT));

describe(`what a real ${AGENT} may do`, () => {
  agentTest(
    'a reader is refused an edit and a command beside the user’s own service, and can still report',
    { files: LENIENT_REPOSITORY, script: (_, calls) => [write(calls), calls.shell('mkdir made'), report(calls)] },
    async (site) => {
      await site.startService();
      site.configure({ permissions: 'read' });
      const { directory, turn } = await site.turn(RENT, 'failed');
      assert.equal(turn.cause, 'refused');
      assert.deepEqual(
        ['notes.md', 'made'].filter((name) => existsSync(join(directory, name))),
        [],
      );
      assert.match(site.read(RENT), /Proposed resolution[^]*Rent is 900/);
      const { started, bindings } = await site.tick();
      assert.deepEqual(started, []);
      assert.match(bindings[0].diagnostic, /refused a permission/);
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

  const delegates = {
    files: LENIENT_REPOSITORY,
    script: ({ ticket }, calls) => (ticket ? [calls.delegate('Write the notes.'), report(calls)] : [write(calls)]),
  };
  agentTest('a reader’s own sub-agent neither edits nor waits for an answer', delegates, async (site) => {
    site.configure({ permissions: 'read' });
    const { directory } = await site.turn(RENT, 'failed');
    assert.ok(!existsSync(join(directory, 'notes.md')));
    assert.match(site.read(RENT), /Proposed resolution/);
  });

  const quotesARefusal = {
    files: {
      'old.log': '! permission requested: bash (ls); auto-rejecting\nThe user rejected permission to use it.\n',
    },
    script: (_, calls) => [calls.read('old.log'), write(calls)],
  };
  agentTest('an editor writes in its worktree, and reading of a refusal is not one', quotesARefusal, async (site) => {
    site.configure({ permissions: 'edit' });
    const { directory } = await site.turn(RENT);
    assert.match(site.model.lastAbout(RENT).results[0], /auto-rejecting/);
    assert.equal(readFileSync(join(directory, 'notes.md'), 'utf8'), 'Ask the landlord.');
  });
});
