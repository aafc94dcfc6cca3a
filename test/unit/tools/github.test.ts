import assert from 'node:assert/strict';
import { GITHUB_COM, hostOf } from '../../../src/trackers/github/address';
import { findToken } from '../../../src/trackers/github/cli-access';
import { LOGIN, openFakePlace } from '../../support/github/place';
import { startProxy } from '../../support/github/proxy';
import { withMap } from '../github/shop';
import { agentTest } from './agent';

function githubTest(title, work) {
  agentTest(title, {}, async (site, connect) => {
    const m = withMap(await openFakePlace());
    Object.assign(site.env, { GH_HOST: m.github.url, GITHUB_ENTERPRISE_TOKEN: m.github.addUser(LOGIN) });
    try {
      await work(m, site, connect);
    } finally {
      await m.close();
    }
  });
}

describe('wayfinder mcp on GitHub', () => {
  githubTest('reports each ticket of a chart, and that a slow write goes on', async (m, site, connect) => {
    await site.run(['grant', 'bakery/shop']);
    const agent = await connect();
    const plan = { name: 'Cafe', destination: 'Open a cafe.', tickets: [{ title: 'Rent' }, { title: 'Oven' }] };
    const gate = m.github.faults.hold(({ body }) => body?.title === 'Oven');
    const notes = [];
    const onprogress = (note) => {
      notes.push(note);
      if (note.progress > 2) gate.open();
    };
    const { outcome } = await agent.call('chart', { plan, home: m.shop.url }, { onprogress });
    assert.equal(outcome, 'MAP_READY');
    assert.deepEqual(
      notes.filter(({ progress }) => Number.isInteger(progress)),
      [
        { progress: 1, total: 3, message: 'Ticket 1 of 2: Rent' },
        { progress: 2, total: 3, message: 'Ticket 2 of 2: Oven' },
      ],
    );
    assert.ok(notes.at(-1).progress > 2);
    assert.ok(notes.every(({ progress }, at) => at === 0 || progress > notes[at - 1].progress));
  });
});

describe('a proxy', () => {
  before(function () {
    // The certificate is made with openssl.
    if (process.platform === 'win32') this.skip();
  });

  function proxyTest(title, work) {
    githubTest(title, async (m, site, connect) => {
      const proxy = await startProxy(m.github, site.root);
      Object.assign(site.env, { GH_HOST: proxy.githubUrl, NODE_EXTRA_CA_CERTS: proxy.certificate });
      const map = m.map.url.replace(m.github.url, proxy.githubUrl);
      const assess = (more, url = map) => site.run(['assess', url, '--json'], { env: { ...site.env, ...more } });
      try {
        await work({ m, site, connect, proxy, map, assess });
      } finally {
        await proxy.close();
      }
    });
  }

  proxyTest('carries the command’s and the server’s requests', async ({ site, connect, proxy, map, assess }) => {
    const { title, err } = await assess({ HTTPS_PROXY: `http://me:secret@${proxy.address}` });
    assert.deepEqual([title, err], ['Bakery', '']);
    const [{ host, authorization, 'proxy-authorization': password }] = proxy.tunnels.splice(0);
    assert.deepEqual([host, authorization, password], [new URL(map).host, undefined, `Basic ${btoa('me:secret')}`]);
    site.env.https_proxy = proxy.address;
    assert.match((await (await connect()).does('assess', { map })).text, /Bakery/);
    assert.notEqual(proxy.tunnels.length, 0);
  });

  proxyTest('gets nothing under NO_PROXY, and never a token in the clear', async ({ m, proxy, assess }) => {
    const both = { HTTPS_PROXY: `http://${proxy.address}`, HTTP_PROXY: `http://${proxy.address}` };
    assert.equal((await assess({ ...both, NO_PROXY: '127.0.0.1' })).title, 'Bakery');
    assert.equal((await assess({ ...both, GH_HOST: m.github.url }, m.map.url)).title, 'Bakery');
    assert.deepEqual(proxy.tunnels, []);
  });

  proxyTest('that is no URL is named as the cause', async ({ m, assess }) => {
    const { code, err } = await assess({ HTTPS_PROXY: 'http://me:secret@127.0.0.1:port' });
    assert.deepEqual([code, m.github.requests], [2, []]);
    assert.match(err, /HTTPS_PROXY is not a proxy’s URL/);
    assert.doesNotMatch(err, /secret/);
  });
});

describe('a token in a variable', () => {
  const HOSTS = [GITHUB_COM, ...['a.ghe.com', 'b.ghe.com', 'a.example', 'b.example'].map(hostOf)];
  // With no PATH that leads to gh, only the variables count.
  const found = async (env) =>
    (await Promise.all(HOSTS.map((host) => findToken(host, { PATH: __dirname, ...env })))).map((token) => token ?? '-');

  for (const [env, expected] of [
    [{ GH_TOKEN: 'cloud', GH_ENTERPRISE_TOKEN: 'server' }, 'cloud - - - -'],
    [{ GH_HOST: 'a.example', GH_TOKEN: 'cloud', GITHUB_ENTERPRISE_TOKEN: 'server' }, 'cloud - - server -'],
    [{ GH_HOST: 'a.example', GH_ENTERPRISE_TOKEN: 'first', GITHUB_ENTERPRISE_TOKEN: 'second' }, '- - - first -'],
    [{ GH_HOST: 'a.example', GH_TOKEN: 'cloud' }, 'cloud - - - -'],
    [{ GH_HOST: 'a.ghe.com', GH_TOKEN: 'tenant' }, '- tenant - - -'],
    [{ GH_HOST: 'a.ghe.com', GITHUB_TOKEN: 'tenant' }, '- tenant - - -'],
    [{ GH_HOST: 'a.ghe.com', GH_TOKEN: 'cloud', GH_ENTERPRISE_TOKEN: 'tenant' }, 'cloud tenant - - -'],
  ]) {
    it(`goes to one host only, given ${JSON.stringify(env)}`, async () => {
      assert.equal((await found(env)).join(' '), expected);
    });
  }
});
