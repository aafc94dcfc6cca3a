import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { StoredSession } from '../../../src/runners/builtin/session-store';
import { eventually } from '../../support/eventually';
import { LOGIN, openFakePlace } from '../../support/github/place';
import { withMap } from '../github/shop';
import { git } from '../paseo/daemon';
import { filesUnder, openSite, writeFiles } from './site';

const VARIABLES = [
  'GH_TOKEN',
  'GITHUB_TOKEN',
  'GH_ENTERPRISE_TOKEN',
  'GITHUB_ENTERPRISE_TOKEN',
  'PASEO_WAYFINDER_PASSWORD',
  'PASEO_PASSWORD',
  'PASSWORD',
  'HASHED_PASSWORD',
  'VSCODE_GIT_IPC_HANDLE',
];
const canary = (name) => `canary-${name.toLowerCase()}`;
const MODEL_KEYS = { ANTHROPIC_API_KEY: 'model-key-one', COPILOT_GITHUB_TOKEN: 'model-key-two' };

/** It keeps all that it was given, and what its supervisor was where that can be read. Then it fails, or does not. */
const AGENT = `const fs = require('fs');
const parent = ['environ', 'cmdline'].map((name) => '/proc/' + process.ppid + '/' + name).filter(fs.existsSync);
const given = { env: process.env, argv: process.argv, prompt: fs.readFileSync(0, 'utf8') };
given.parent = parent.map((path) => fs.readFileSync(path, 'utf8'));
fs.appendFileSync(process.argv[2], JSON.stringify(given) + '\\n');
if (given.prompt.includes('Which two?')) {
  console.log('Invalid key ' + process.env.ANTHROPIC_API_KEY);
  process.exitCode = 1;
}`;

describe('secrets, in dispatch on a GitHub map', () => {
  let site, shop, scope, issue, said;

  beforeEach(async () => {
    site = await openSite({ password: canary('PASEO_WAYFINDER_PASSWORD') });
    shop = withMap(await openFakePlace());
    shop.github.tokens.set(canary('GH_ENTERPRISE_TOKEN'), LOGIN);
    const secrets = Object.fromEntries(VARIABLES.map((name) => [name, canary(name)]));
    Object.assign(site.env, secrets, MODEL_KEYS, { GH_HOST: shop.github.url });
    const remote = shop.shop.url.replace('//', `//ann:${canary('remote')}@`);
    git(site.checkout, 'remote', 'add', 'origin', `${remote}.git`);
    scope = { kind: 'github', host: shop.github.url, owner: 'bakery', name: 'shop', map: shop.map.number };
    issue = shop.child('Rent', { labels: ['wayfinder:research'] });
    said = '';
    assert.equal((await site.run(['grant', 'bakery/shop'])).code, 0);
  });

  afterEach(async () => {
    await site.close();
    await shop.close();
  });

  async function tick() {
    const { out, err } = await site.run(['dispatch', '--once', '--json']);
    said += out + err;
    return out + err;
  }

  /** The configuration is the user’s own text, and the builds are our code. */
  function assertKept(...more) {
    const stored = Object.entries(filesUnder(site.state)).filter(
      ([path]) => !/^(?:dispatch\.json|bin.builds)/.test(path),
    );
    const onGitHub = shop.github.requests.map(({ path, body }) => [path, body]);
    for (const [place, text] of [...stored, ['output', said], ['GitHub', onGitHub], ...more])
      assert.deepEqual(JSON.stringify(text).match(/.{0,60}canary-[\w-]+/g), null, place);
    assert.ok(shop.github.requests.every(({ token }) => token === canary('GH_ENTERPRISE_TOKEN')));
  }

  function useBuiltIn() {
    writeFiles(site.root, { 'agent.cjs': AGENT });
    const command = [process.execPath, join(site.root, 'agent.cjs'), join(site.root, 'given')];
    site.configure({ scope, runner: { kind: 'builtin', agent: 'custom', command, permissions: 'read' } });
  }

  it('do not reach a worker of the built-in runner, which does get its model’s keys', async () => {
    useBuiltIn();
    await tick();
    const [session] = await StoredSession.all(site.state);
    const becomes = (state) => eventually(async () => assert.equal((await session.observe()).state, state));
    await becomes('idle');
    issue.edit('## Question\n\nWhich two?');
    await tick();
    await becomes('failed');
    assert.match(await tick(), /Its turn failed.*Invalid key …/);
    const given = readFileSync(join(site.root, 'given'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.deepEqual(
      given.map(({ env }) => [env.ANTHROPIC_API_KEY, env.COPILOT_GITHUB_TOKEN]),
      [Object.values(MODEL_KEYS), Object.values(MODEL_KEYS)],
    );
    assertKept(['the worker', given]);
    // Only the agent's own output may hold what the agent chose to print.
    const files = Object.entries(filesUnder(site.state));
    const printed = files.flatMap(([path, text]) => (text.includes('model-key') ? path : []));
    assert.deepEqual([printed, said.includes('model-key')], [[join('sessions', session.id, 'turn.log')], false]);
  });

  it('are taken out of what git says when it cannot make a worktree', async () => {
    writeFiles(site.checkout, { '.gitattributes': '*.md filter=large\n' });
    git(site.checkout, 'add', '.gitattributes');
    git(site.checkout, 'commit', '-m', 'Keep large files elsewhere');
    git(
      site.checkout,
      'config',
      'filter.large.smudge',
      'echo "Refused: $(git remote get-url origin) $GH_TOKEN" >&2; exit 1',
    );
    git(site.checkout, 'config', 'filter.large.required', 'true');
    useBuiltIn();
    assert.match(await tick(), /Refused: http:\/\/…@127\.0\.0\.1/);
    assertKept();
  });

  it('are taken out of what GitHub says when it fails', async () => {
    site.configure({ scope });
    const echo = ({ token }) => ({ status: 502, body: { message: `No luck with ${token}` } });
    const mend = shop.github.faults.intercept(() => true, echo);
    assert.match(await tick(), /No luck with/);
    mend();
    shop.github.faults.intercept(({ isWrite }) => isWrite, echo);
    assert.match(await tick(), /needs-recovery[^]*No luck with/);
    assertKept();
  });

  it('reach Paseo only in its greeting, and stay out of every failure', async () => {
    const { paseo } = site;
    site.configure({ scope, runner: { ...site.runner, url: `${paseo.url}?key=${canary('query')}` } });
    paseo.failRequest('list_provider_models_request', `Not for ${paseo.settings.password}`);
    assert.match(await tick(), /Not for …/);
    paseo.loseReply('create_agent_request');
    assert.match(await tick(), /not known whether the session was created/);
    await tick();
    paseo.finishTurn(paseo.agents[0]);
    issue.edit('## Question\n\nWhich two?');
    paseo.failRequest('send_agent_message_request', `Not for ${paseo.settings.password}`);
    assert.match(await tick(), /may or may not have reached the session.*Not for …/);
    paseo.settings.password = 'another';
    assert.match(await tick(), /needs a password/);
    await paseo.stop();
    assert.match(await tick(), /nothing is listening/);
    await paseo.start();
    assertKept(['Paseo', paseo.requests]);
  });

  it('are refused inside an address, and not repeated', async () => {
    const withSecret = (url) => url.replace('//', `//ann:${canary('address')}@`);
    site.configure({ scope, runner: { ...site.runner, url: withSecret(site.paseo.url) } });
    assert.match(await tick(), /runner\.url: .*no password in it/);
    site.configure({ scope, runner: { ...site.runner, url: `ws://127.0.0.1:port/?key=${canary('address')}` } });
    assert.match(await tick(), /runner\.url: /);
    site.configure({ scope: { ...scope, host: withSecret(scope.host) } });
    assert.match(await tick(), /scope\.host: .*no credentials/);
    assertKept();
  });
});
