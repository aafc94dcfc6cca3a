/** A map with one ticket, and the built command line in the hands of both its agent and its person. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { talkPrompt } from '../../../src/dispatch/prompts';
import { Route } from '../../../src/model/route';
import { readSessions, startTalk } from '../../../src/runners/builtin/talks';
import { localProvider } from '../../../src/trackers/local/provider';
import { eventually } from '../../support/eventually';
import { LOGIN, openFakePlace } from '../../support/github/place';
import { BUILD, CLI, openHost } from '../builtin/host';
import { withMap } from '../github/shop';
import { git } from '../paseo/daemon';
import { map as mapText, ticket as ticketText } from '../reader/samples';
import { atTerminal } from '../tools/terminal';
import { execute, NO_SKILLS, writeFiles } from '../worker/site';

export const OVEN = {
  question: 'Which oven?',
  options: [{ label: 'Gas', detail: 'It is piped in.' }, { label: 'Wood' }],
  recommended: 'Gas',
};

async function localPlace({ checkout }, type) {
  const [map, file] = [join(checkout, '.scratch/bakery/map.md'), join(checkout, '.scratch/bakery/issues/01.md')];
  writeFiles(checkout, {
    '.scratch/bakery/map.md': mapText(),
    '.scratch/bakery/issues/01.md': ticketText(`Type: ${type}\nStatus: open`, '', 'Oven'),
  });
  return {
    ...{ map, file, env: {}, scope: { kind: 'local', map, branch: 'main' }, tracker: await localProvider.open(map) },
    stored: () => readFileSync(file, 'utf8') + readFileSync(map, 'utf8'),
    rewrite: async (change) =>
      writeFiles(checkout, { '.scratch/bakery/issues/01.md': await change(readFileSync(file, 'utf8')) }),
    close: () => undefined,
  };
}

async function githubPlace(_, type) {
  const shop = withMap(await openFakePlace());
  const issue = shop.child('Oven', { labels: [`wayfinder:${type}`] });
  return {
    map: shop.map.url,
    tracker: shop.tracker,
    env: { GH_HOST: shop.github.url, GH_ENTERPRISE_TOKEN: shop.github.addUser(LOGIN) },
    scope: { kind: 'github', host: shop.github.url, owner: 'bakery', name: 'shop', map: shop.map.number },
    stored: () => JSON.stringify([shop.map.body, issue.body, issue.comments.map(({ body }) => body)]),
    shop,
    close: () => shop.close(),
  };
}

async function openRoom(host, place) {
  const { checkout, state, root, settings } = host;
  git(checkout, 'config', 'user.name', 'Ann');
  const bare = { PATH: process.env.PATH, HOME: root, XDG_DATA_HOME: process.env.XDG_DATA_HOME };
  const site = { build: BUILD, checkout, state, env: { ...bare, ...place.env } };
  const cli = (args, env, input = '') =>
    execute(process.execPath, [CLI, '--json', ...args, '--state', state], { cwd: checkout, env, input });
  const room = {
    ...place,
    host,
    site,
    /** Set once there is a session. */
    session: undefined,
    run: (...args) => cli(args, site.env),
    /** As the agent, which has no token. */
    agent: (name, document = '', { args = [], env = {} } = {}) =>
      cli([name, '--dispatch', room.session.read().dispatchId, ...args], { ...bare, ...env }, JSON.stringify(document)),
    person: (args, ...lines) => atTerminal(site, args, ...lines),
    answer: (text, env = {}) =>
      atTerminal({ ...site, env: { ...site.env, ...env } }, ['answer', place.map, 'Oven', text]),
    ticket: async () => (await place.tracker.read()).tickets.find(({ title }) => title === 'Oven'),
    needs: async () => (await room.run('inbox')).items.map(({ title, why }) => `${title}: ${why}`),
    prompts: () => host.calls().map(({ prompt }) => prompt),
    call: () => host.callOf(room.session.id),
    /** Ends the turn, and waits until its supervisor has gone too. */
    async endTurn(exit = 0) {
      const call = await room.call();
      host.order(call, { exit });
      await eventually(() => assert.throws(() => process.kill(call.ppid, 0)));
    },
    configure({ permissions = 'read', ...more } = {}) {
      const runner = { ...settings, permissions };
      const config = { enabled: true, checkout, scope: place.scope, runner, types: 'all', skills: NO_SKILLS, ...more };
      writeFiles(state, { 'dispatch.json': JSON.stringify({ [checkout]: config }) });
    },
    tick: async () => (await room.run('dispatch', '--once')).ticks[0],
    async dispatch() {
      room.configure();
      const tick = await room.tick();
      assert.equal(tick.started.length, 1, JSON.stringify(tick));
      room.session = (await readSessions(state))[0].session;
    },
    async talk() {
      const { handle, token } = await room.run('claim', place.map, 'Oven', '--owner', 'Ann');
      const [{ tracker }, ticket, effort] = [place, await room.ticket(), await place.tracker.read()];
      room.token = token;
      room.session = await startTalk(state, CLI, {
        ...{ talk: { kind: 'ticket', map: tracker.location, handle, token }, checkout, settings, effort },
        type: ticket.type,
        prompt: (dispatchId) => talkPrompt({ tracker, route: new Route(effort), ticket, launcher: 'w', dispatchId }),
      });
    },
    async ask(question = OVEN) {
      const { code, out, err } = await room.agent('ask', question);
      assert.equal(code, 0, out + err);
    },
  };
  if (place.shop) await room.run('grant', 'bakery/shop');
  return room;
}

export function roomTest(title, { onGitHub = false, type = 'grilling' }, work) {
  it(title, async () => {
    const host = openHost();
    const place = await (onGitHub ? githubPlace : localPlace)(host, type);
    try {
      await work(await openRoom(host, place));
    } finally {
      await host.close();
      await place.close();
    }
  }).timeout(120_000);
}
