import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import WebSocket from 'ws';
import { initRepository, makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { paseoRunner } from '../../../src/runners/paseo/paseo-runner';
import { startFakePaseo } from '../../support/paseo/fake-paseo';

export const FORMS = [
  { name: 'an older daemon', creationLifecycle: false, createsAgents: 'create_agent_request' },
  { name: 'a daemon with idempotent creation', creationLifecycle: true, createsAgents: 'agent.create.request' },
];
export const HELLO = { type: 'hello', clientId: 'test', clientType: 'cli', protocolVersion: 1, appVersion: '0.10.0' };

export const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.com', ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

export const newWorkspace = (slug) => ({ key: `key of ${slug}`, slug, title: 'bakery/shop#42' });
export const newSession = (workspace, more = {}) => ({
  key: `key of ${workspace.slug}`,
  workspace,
  title: 'bakery/shop#42',
  labels: { 'wayfinder.issue': '1:42', 'wayfinder.dispatch': 'd1' },
  prompt: 'Begin.',
  dispatchId: 'd1',
  type: 'EVIDENCE',
  ...more,
});

/** A client with none of the runner's care. */
async function connectBare(url, hello) {
  const socket = new WebSocket(url);
  const messages = [];
  socket.on('message', (data) => messages.push(JSON.parse(data).message));
  const closed = once(socket, 'close').then(([code]) => code);
  const next = async (fits) => {
    while (!messages.some(fits)) await once(socket, 'message');
    return messages.find(fits);
  };
  await once(socket, 'open');
  if (hello) socket.send(JSON.stringify(hello));
  const exchange = (type, fields = {}) => {
    const requestId = randomUUID();
    socket.send(JSON.stringify({ type: 'session', message: { type, requestId, ...fields } }));
    return next(({ payload }) => payload.requestId === requestId);
  };
  return { messages, closed, next, exchange, ask: async (...request) => (await exchange(...request)).payload };
}

/** A fake daemon and a checkout, with the runner's way in and a bare one. */
export async function openDaemon(options = {}) {
  const fake = await startFakePaseo(options);
  const checkout = initRepository(makeScratchFolder());
  git(checkout, 'commit', '--allow-empty', '-m', 'Begin');
  const connect = ({ password = undefined, deadlines = undefined, ...settings } = {}) =>
    paseoRunner(
      { url: fake.url, provider: 'mock', model: 'echo', ...settings },
      checkout,
      async () => password,
      deadlines,
    ).connect();
  return {
    fake,
    checkout,
    connect,
    bare: (hello = HELLO) => connectBare(fake.url, hello),
    async close() {
      await fake.close();
      removeFolder(checkout);
    },
  };
}

export function daemonTest(title, work, options = {}) {
  it(title, async () => {
    const daemon = await openDaemon(options);
    try {
      await work(daemon);
    } finally {
      await daemon.close();
    }
  });
}
