import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { evidence } from '../unit/worker/site';
import { AGENT, calls, LENIENT_REPOSITORY } from './agent';
import { agentTest, RENT } from './site';

const write = calls.write('notes.md', 'Ask the landlord.');
const shell = calls.shell('mkdir made');
const report = calls.resolve(evidence(RENT));

describe(`what a real ${AGENT} may do`, () => {
  agentTest(
    'a reader is refused an edit and a command, says so, and can still report',
    { files: LENIENT_REPOSITORY, script: () => [write, shell, report] },
    async (site) => {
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

  const delegates = {
    files: LENIENT_REPOSITORY,
    script: ({ ticket }) => (ticket ? [calls.delegate('Write the notes.'), report] : [write]),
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
    script: () => [calls.read('old.log'), write],
  };
  agentTest('an editor writes in its worktree, and reading of a refusal is not one', quotesARefusal, async (site) => {
    site.configure({ permissions: 'edit' });
    const { directory } = await site.turn(RENT);
    assert.match(site.model.lastAbout(RENT).results[0], /auto-rejecting/);
    assert.equal(readFileSync(join(directory, 'notes.md'), 'utf8'), 'Ask the landlord.');
  });
});
