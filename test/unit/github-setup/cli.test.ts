import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import {
  initRepository,
  makeScratchFolder,
  removeFolder,
  writeFileWithFolders,
} from '../../../scripts/lib/scratch.mjs';
import { GITHUB_COM, hostOf } from '../../../src/trackers/github/address';
import { findToken } from '../../../src/trackers/github/cli-access';
import { LOGIN, openFakePlace } from '../../support/github/place';
import { BUILD, evidence } from '../worker/site';

const CLI = join(BUILD, 'cli.js');
/** Like the real one, it answers with the Enterprise variable for any host. */
const GH = `#!/bin/sh
[ -n "$GH_ENTERPRISE_TOKEN" ] && echo "$GH_ENTERPRISE_TOKEN" && exit
[ "$*" = "auth token --hostname $SIGNED_IN_TO" ] && echo "$STORED"
`;

describe('the command line on GitHub', () => {
  let place, root, map, oven, base, env;

  before(function () {
    // The stand-in for gh is a shell script.
    if (process.platform === 'win32') this.skip();
  });

  beforeEach(async () => {
    place = await openFakePlace();
    root = initRepository(makeScratchFolder());
    writeFileWithFolders(join(root, 'bin/gh'), GH, { mode: 0o755 });
    execFileSync('git', ['remote', 'add', 'origin', place.shop.url], { cwd: root });
    map = place.shop.addIssue({ title: 'Bakery', body: '## Destination\n\nOpen a shop.', labels: ['wayfinder:map'] });
    oven = place.shop.addIssue({ title: 'Pick an oven', labels: ['wayfinder:grilling'], parent: map });
    base = { PATH: join(root, 'bin') + delimiter + process.env.PATH, HOME: root };
    env = { ...base, GH_HOST: place.github.url, GH_ENTERPRISE_TOKEN: place.github.addUser(LOGIN) };
  });

  afterEach(async () => {
    removeFolder(root);
    await place.close();
  });

  const writes = () => place.github.requests.filter(({ isWrite }) => isWrite);
  const run = (...args) =>
    new Promise((resolve) => {
      execFile(process.execPath, [CLI, ...args, '--json'], { cwd: root, env }, (error, out, err) =>
        resolve({ code: error?.code ?? 0, err, ...(out && JSON.parse(out)) }),
      );
    });

  it('assesses a map by its URL', async () => {
    const { code, title, frontier, persistence } = await run('assess', map.url);
    assert.deepEqual([code, title, frontier, persistence.backend], [0, 'Bakery', [oven.url], 'github']);
    assert.deepEqual(writes(), []);
  });

  it('exits 2 with one line for a map that cannot be read', async () => {
    const missing = `${place.shop.url}/issues/99`;
    for (const args of [
      ['assess', missing],
      ['claim', missing, '--owner', 'agent'],
      ['assess', place.shop.url],
    ]) {
      const { code, err } = await run(...args);
      assert.equal(code, 2);
      assert.match(err, /^wayfinder: .+\n$/);
    }
  });

  it('lists GitHub’s maps only when asked to', async () => {
    assert.deepEqual((await run('list')).maps, []);
    assert.deepEqual(place.github.requests, []);
    const [listed, ...others] = (await run('list', '--github')).maps;
    assert.deepEqual([listed.map, listed.title, others], [map.url, 'Bakery', []]);
  });

  it('claims only under a grant in the state folder that it is given', async () => {
    const claim = (...args) => run('claim', map.url, '--owner', 'agent', ...args);
    assert.equal((await run('grant', 'bakery/shop', '--state', 'state')).granted, true);
    const refused = await claim();
    assert.equal(refused.code, 1);
    assert.match(refused.reason, /wayfinder grant bakery\/shop$/);
    assert.deepEqual(writes(), []);
    assert.equal((await claim('--state', 'state')).handle, oven.url);
    assert.deepEqual(oven.assignees, [LOGIN]);
  });

  it('revokes a grant while offline', async () => {
    assert.equal((await run('grant', place.shop.url)).granted, true);
    const goOnline = place.github.faults.goOffline();
    assert.equal((await run('grant', 'bakery/shop', '--revoke')).granted, false);
    goOnline();
    assert.equal((await run('claim', map.url, '--owner', 'agent')).outcome, 'BLOCKED');
    assert.deepEqual(writes(), []);
  });

  it('sends nothing to a host that none of its tokens is for', async () => {
    env = { ...base, GH_TOKEN: 'public', GITHUB_TOKEN: 'public', GH_HOST: 'corp.example', GH_ENTERPRISE_TOKEN: 'corp' };
    const { code, err } = await run('assess', map.url);
    assert.equal(code, 2);
    assert.match(err, /There is no token for 127\.0\.0\.1/);
    assert.deepEqual(place.github.requests, []);
  });

  it('reaches no host that a remote or a map names', async () => {
    const other = await openFakePlace();
    try {
      const bait = `${other.shop.url}/issues/1`;
      other.shop.addIssue({ title: 'Bait', labels: ['wayfinder:map'] });
      // Even a host that the user is signed in to is not one that they chose here.
      env = { ...env, SIGNED_IN_TO: new URL(other.github.url).host, STORED: other.github.addUser(LOGIN) };
      execFileSync('git', ['remote', 'add', 'upstream', other.shop.url], { cwd: root });
      const body = `## Destination\n\nOpen.\n\n- [ ] ${bait}\n\n## Decisions so far\n\n- [Bait](${bait})\n`;
      const cafe = place.shop.addIssue({ title: 'Cafe', body, labels: ['wayfinder:map'] });
      place.shop.addIssue({ title: 'Tea', body: `Blocked by: ${bait}\nPart of ${bait}`, parent: cafe });
      writeFileWithFolders(join(root, '.scratch/deli/map.md'), `# Deli\n\nMap handle: ${bait}\n\n${body}`);
      writeFileWithFolders(join(root, '.scratch/deli/issues/01.md'), `# Ham\n\nBlocked by: ${bait}\n`);
      const { maps } = await run('list', '--github');
      assert.deepEqual(
        maps.map(({ title, tickets }) => `${title} ${tickets.frontier}`),
        ['Deli 0', 'Bakery 1', 'Cafe 0'],
      );
      const redirect = { status: 307, headers: { location: `${other.github.url}/api/graphql` }, body: {} };
      place.github.faults.intercept(
        () => true,
        () => redirect,
      );
      assert.equal((await run('assess', map.url)).code, 2);
      assert.deepEqual(other.github.requests, []);
      assert.equal((await run('assess', bait)).title, 'Bait');
    } finally {
      await other.close();
    }
  });

  it('never runs a gh that the checkout holds', async () => {
    writeFileWithFolders(join(root, 'gh'), `#!/bin/sh\necho ${env.GH_ENTERPRISE_TOKEN}\n`, { mode: 0o755 });
    // Windows always looks in the working folder first.
    env = { ...base, PATH: `.${delimiter}${base.PATH}` };
    assert.match((await run('assess', map.url)).err, /There is no token/);
  });

  it('shows its token in no error, even one that quotes it', async () => {
    const token = env.GH_ENTERPRISE_TOKEN;
    const message = `Refused: token ${token}`;
    const failure = async () => {
      const { code, err } = await run('assess', map.url);
      assert.deepEqual([code, err.includes(token)], [2, false], err);
      return err;
    };
    // As it comes from a file with Windows line endings.
    env.GH_ENTERPRISE_TOKEN = `${token}\r`;
    assert.equal((await run('assess', map.url)).code, 0);
    for (const reply of [
      { status: 403, body: { message } },
      { status: 502, body: { message } },
      { status: 200, body: { errors: [{ type: 'FORBIDDEN', message }] } },
    ]) {
      const end = place.github.faults.intercept(
        () => true,
        () => reply,
      );
      assert.match(await failure(), /Refused: token …/);
      end();
    }
    env.GH_ENTERPRISE_TOKEN = `${token}\n${token}`;
    assert.match(await failure(), /character that no token has/);
  });

  it('passes on what GitHub’s side has to say about the map', async () => {
    env.GH_ENTERPRISE_TOKEN = place.github.addUser('rita');
    assert.match((await run('assess', map.url)).notices.join(), /read-only/);
  });

  it('charts a map, works its research and hands it off', async () => {
    const handIn = (document, ...args) => {
      writeFileWithFolders(join(root, 'in.json'), JSON.stringify(document));
      return run(...args, '--file', 'in.json');
    };
    await run('grant', place.shop.url);
    const plan = { name: 'Cafe', destination: 'Open.', tickets: [{ title: 'Rent', type: 'EVIDENCE' }] };
    const { map } = await handIn(plan, 'chart', '--home', place.shop.url);
    const { handle, token } = await run('claim', map, '--owner', 'agent');
    const finding = evidence(handle, { parent_verification: 'pending' });
    assert.equal((await handIn(finding, 'resolve', map, '--token', token, '--propose')).recorded, 'proposal');
    assert.equal((await run('verify', map, handle, '--owner', 'checker')).outcome, 'TICKET_RESOLVED');
    const { packet } = await run('hand-off', map, '--outcome', 'BLOCKED');
    assert.ok(packet.includes(`evidence_handles:\n  - ${handle}`), packet);
  }).timeout(120_000);

  it('takes a token from the host’s own variable, and else from gh', async () => {
    const corp = hostOf('corp.example');
    const stored = { ...base, SIGNED_IN_TO: 'corp.example', STORED: 'stored', GH_ENTERPRISE_TOKEN: 'corp' };
    assert.equal(await findToken(GITHUB_COM, { ...stored, GH_TOKEN: 'first', GITHUB_TOKEN: 'second' }), 'first');
    assert.equal(await findToken(GITHUB_COM, { ...stored, GITHUB_TOKEN: 'second' }), 'second');
    assert.equal(await findToken(GITHUB_COM, stored), undefined);
    assert.equal(await findToken(corp, { ...stored, GH_HOST: 'corp.example' }), 'corp');
    assert.equal(await findToken(corp, { ...stored, GH_TOKEN: 'first' }), 'stored');
  });
});
