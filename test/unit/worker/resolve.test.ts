import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../paseo/daemon';
import { DECISION, EFFORT, evidence, filesUnder, PREREQUISITE, siteTest, TICKETS, writeFiles } from './site';

const one = (type, files) => ({ tickets: [TICKETS[type]], files });
const FIRST = 'issues/01.md';

describe('wayfinder resolve --dispatch, on a local map', () => {
  siteTest('keeps a decision as a proposal', one('decision'), async (site) => {
    const [worker] = await site.start();
    const { code, recorded } = await site.report(worker, DECISION);
    assert.deepEqual([code, recorded], [0, 'proposal']);
    assert.match(site.read(FIRST), /Status: claimed[^]*## Proposed resolution[^]*Gas\./);
  });

  siteTest('closes an unattended prerequisite, in the real map and not the copy', one('task'), async (site) => {
    const [worker] = await site.start();
    const copy = filesUnder(join(worker.cwd, EFFORT));
    const { code, outcome } = await site.report(worker, PREREQUISITE);
    assert.deepEqual([code, outcome], [0, 'TICKET_RESOLVED']);
    assert.match(site.read(FIRST), /Status: resolved[^]*Counted the shelves/);
    assert.match(site.read('map.md'), /\[Ticket 1\]\(issues\/01\.md\)/);
    assert.deepEqual(filesUnder(join(worker.cwd, EFFORT)), copy);
    assert.match((await site.report(worker, PREREQUISITE)).message, /has that result already/);
  });

  siteTest('proposes research, unverified, with its evidence files copied', one('research'), async (site) => {
    const [worker] = await site.start();
    writeFiles(worker.cwd, { 'notes.md': 'Asked around.', 'north/rents.csv': '900', 'south/rents.csv': '950' });
    const primary_source_handles = ['north/rents.csv:1', join(worker.cwd, 'south/rents.csv'), `${EFFORT}/${FIRST}`];
    const result = evidence(FIRST, { artifact_handle: 'notes.md', primary_source_handles });
    for (let count = 0; count < 2; count++) assert.equal((await site.report(worker, result)).recorded, 'proposal');
    assert.deepEqual(filesUnder(join(site.checkout, EFFORT, 'research/01')), {
      'notes.md': 'Asked around.',
      'rents.csv': '900',
      'rents-2.csv': '950',
    });
    assert.match(site.read(FIRST), /artifact_handle: research\/01\/notes\.md[^]*parent_verification: pending/);
    assert.ok(!site.read(FIRST).includes(worker.cwd));
  });

  siteTest('lets research close itself when the user has chosen so', one('research'), async (site) => {
    const [worker] = await site.start({ researchClosesItself: true });
    assert.equal((await site.report(worker, evidence(FIRST))).outcome, 'TICKET_RESOLVED');
    assert.match(site.read(FIRST), /Status: resolved[^]*self-verified/i);
  });

  siteTest('only proposes when the question has changed since the worker was told it', one('task'), async (site) => {
    const [worker] = await site.start();
    writeFiles(join(site.checkout, EFFORT), {
      [FIRST]: site.read(FIRST).replace('## Question\n\n', '## Question\n\nAlso the cellar. '),
    });
    assert.equal((await site.report(worker, PREREQUISITE)).recorded, 'proposal');
    assert.match(site.read(FIRST), /Status: claimed[^]*## Proposed resolution/);
  });

  siteTest('leaves a prototype where it runs', one('prototype'), async (site) => {
    const [worker] = await site.start();
    writeFiles(worker.cwd, { 'try/counter.html': '<p>Counter' });
    const { recorded } = await site.report(worker, {
      schema: 'wayfinder-prototype-v1',
      ticket_handle: FIRST,
      branch: 'UI',
      artifact_handle: 'try/counter.html',
      run_command_or_url: 'open try/counter.html',
      smoke_verification: 'passed',
      human_owner: 'Ann',
      human_reaction: 'Too tall.',
      accepted_decision: 'A low counter.',
    });
    assert.equal(recorded, 'proposal');
    assert.ok(site.read(FIRST).includes(join(worker.cwd, 'try/counter.html')));
  });

  siteTest('refuses what the gate refuses, keeps what must wait, and writes nothing', one('research'), async (site) => {
    const [worker] = await site.start();
    writeFiles(worker.cwd, { 'notes.md': 'Asked around.', 'huge.log': Buffer.alloc(3 * 1024 * 1024, 'x') });
    const before = filesUnder(join(site.checkout, EFFORT));
    const refuses = async (result, why) => {
      const { code, reason } = await site.report(worker, result);
      assert.match(reason, why);
      assert.equal(code, 1);
    };
    await refuses(DECISION, /cannot end with a result of kind decision/);
    await refuses(
      evidence('issues/02.md', { finding: '', artifact_handle: 'notes.md', secondary_source_handles: ['gone.md'] }),
      /“gone\.md” is not a file.*Say what was found.*not for issues\/01\.md/,
    );
    await refuses(evidence(FIRST, { artifact_handle: 'notes.md', primary_source_handles: ['huge.log'] }), /2 MiB/);
    assert.deepEqual((await site.tick('--dry-run')).results, []);
    const keeps = async (why) => {
      const { code, recorded, message } = await site.report(worker, evidence(FIRST));
      assert.match(message, why);
      assert.deepEqual([code, recorded], [0, 'kept']);
    };
    git(site.checkout, 'switch', '-c', 'other');
    await keeps(/for the branch main.*will record it when it can/);
    git(site.checkout, 'switch', 'main');
    assert.deepEqual(filesUnder(join(site.checkout, EFFORT)), before);
    writeFiles(site.checkout, { [`${EFFORT}/${FIRST}`]: git(site.checkout, 'show', `HEAD:${EFFORT}/${FIRST}`) });
    await keeps(/is not claimed.*The user will be shown it/);
  });

  siteTest('makes durable files wait for the checkout', one('task', { 'CONTEXT.md': 'Old.' }), async (site) => {
    const [worker] = await site.start();
    writeFiles(worker.cwd, { 'CONTEXT.md': 'New.', 'docs/shelves.md': 'Nine.' });
    const result = { ...PREREQUISITE, durable_context_handles: ['CONTEXT.md', 'docs/shelves.md'] };
    assert.match((await site.report(worker, result)).reason, /“CONTEXT\.md” is durable context/);
    assert.ok(!existsSync(join(site.checkout, 'docs')));
    writeFiles(site.checkout, { 'CONTEXT.md': 'New.', 'docs/shelves.md': 'Nine.' });
    assert.equal((await site.report(worker, result)).outcome, 'TICKET_RESOLVED');
  });

  siteTest(
    'does not wait for a file that only the checkout changed',
    one('task', { 'CONTEXT.md': 'Old.' }),
    async (site) => {
      const [worker] = await site.start();
      writeFiles(site.checkout, { 'CONTEXT.md': 'Newer.' });
      const { outcome } = await site.report(worker, { ...PREREQUISITE, durable_context_handles: ['CONTEXT.md'] });
      assert.equal(outcome, 'TICKET_RESOLVED');
    },
  );

  siteTest('takes a result while dispatch is off, since pausing cancels no worker', one('task'), async (site) => {
    const [worker] = await site.start();
    site.configure({ enabled: false });
    const { code, recorded } = await site.report(worker, { kind: 'blocked', reason: 'The shop is locked.' });
    assert.deepEqual([code, recorded], [0, 'blocked']);
    assert.match(site.read(FIRST), /Status: blocked[^]*The shop is locked/);
  });
});

describe('wayfinder resolve --token', () => {
  siteTest(
    'closes research, and proposes a decision',
    { tickets: [TICKETS.research, TICKETS.decision] },
    async (site) => {
      const work = async (id, result) => {
        const { token } = await site.run(['claim', EFFORT, id, '--owner', 'helper', '--json']);
        return site.run(['resolve', EFFORT, '--token', token, '--json'], { input: JSON.stringify(result) });
      };
      assert.equal((await work('01', evidence(FIRST))).outcome, 'TICKET_RESOLVED');
      assert.doesNotMatch(site.read(FIRST), /self-verified/i);
      assert.equal((await work('02', DECISION)).recorded, 'proposal');
      const stranger = await site.run(['resolve', EFFORT, '02', '--token', 'nope'], {
        input: JSON.stringify(DECISION),
      });
      assert.deepEqual([stranger.code, /not with this token/.test(stranger.out)], [1, true]);
    },
  );

  siteTest('exits 2 with one line for a request that makes no sense', one('task'), async (site) => {
    const result = JSON.stringify(PREREQUISITE);
    for (const [args, input, why] of [
      [[EFFORT], result, /--token, or --dispatch/],
      [[EFFORT, '--token', 'nope'], result, /No ticket of that map/],
      [['--dispatch', 'nope'], result, /no dispatch nope/],
      [['--dispatch', 'nope', '--token', 'nope'], result, /the ledger names/],
      [['--dispatch', 'nope'], 'All done!', /packet/],
      [['--dispatch', 'nope', '--file', 'gone.yaml'], '', /gone\.yaml/],
    ]) {
      const { code, err } = await site.run(['resolve', ...args], { input });
      assert.match(err, why);
      assert.deepEqual([code, err.trimEnd().split('\n').length], [2, 1]);
    }
  });
});
