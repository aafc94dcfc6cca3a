/** A Paseo daemon on the loopback interface. Its agents do nothing until a test says what they did. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import { createFaults } from './faults';
import { readHandlers, rpcError } from './reads';
import { createWorld } from './world';
import { writeHandlers } from './writes';

const BEARER = 'paseo.bearer.';

/** The close code and reason for a greeting that is not accepted. */
function refusalOf(hello, protocol, { password, creationLifecycle }) {
  // Older daemons read a password only from the subprotocol.
  const given = (creationLifecycle ? hello?.auth?.password : undefined) ?? protocol.slice(BEARER.length);
  if (password && given !== password) return [4401, given ? 'Incorrect password' : 'Password required'];
  const isKnown = ['mobile', 'browser', 'cli', 'mcp', 'hub'].includes(hello?.clientType);
  if (hello?.type !== 'hello' || !hello.clientId || !isKnown) return [4002, 'Invalid hello'];
  return hello.protocolVersion === 1 ? undefined : [4003, 'Incompatible protocol version'];
}

function parse(data) {
  try {
    return JSON.parse(data.toString());
  } catch {
    return undefined;
  }
}

/** `creationLifecycle` makes it a newer daemon, with idempotency keys. Controls are in world.ts and faults.ts. */
export async function startFakePaseo({ password = undefined, creationLifecycle = false, port = 0 } = {}) {
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'fake-paseo-')));
  const settings = { password, creationLifecycle, pageSize: 200, helloTimeoutMs: 15_000 };
  const world = createWorld(home);
  const handlers = { ...readHandlers(world, settings), ...writeHandlers(world, settings) };
  const [requests, hellos] = [[], []];
  const faults = createFaults(requests);

  function answer(request, client, socket) {
    const { type: requestType, requestId } = request;
    const failure = (error, code) => ['rpc_error', { requestType, error, code }];
    const reply = ([type, payload]) => client.push(type, { requestId, ...payload });
    const perform = () => {
      try {
        if (!handlers[requestType]) throw rpcError('Unknown request, try upgrading the daemon', 'unknown_schema');
        return handlers[requestType](request, client);
      } catch (error) {
        return failure(error.message, error.code ?? 'handler_error');
      }
    };
    requests.push(request);
    const fault = faults.take(request);
    const reject = (error, code) => reply(failure(error, code));
    if (fault) fault({ request, perform, reply, reject, drop: () => socket.terminate() });
    else reply(perform());
  }

  function serve(socket) {
    const push = (type, payload) => socket.send(JSON.stringify({ type: 'session', message: { type, payload } }));
    const timer = setTimeout(() => socket.close(4001, 'Hello timeout'), settings.helloTimeoutMs);
    socket.on('close', () => clearTimeout(timer));
    // A client that is killed resets its connection.
    socket.on('error', () => socket.terminate());
    socket.once('message', (greeting) => {
      clearTimeout(timer);
      const hello = parse(greeting);
      hellos.push(hello);
      const refusal = refusalOf(hello, socket.protocol, settings);
      if (refusal) return socket.close(...refusal);
      push('status', {
        status: 'server_info',
        serverId: fake.serverId,
        hostname: 'fake',
        version: creationLifecycle ? '0.10.2' : '0.5.0-beta.4',
        features: { projectList: true, ...(creationLifecycle && { creationLifecycle }) },
      });
      push('providers_snapshot_update', { entries: [], generatedAt: new Date().toISOString() });
      socket.on('message', (data) => {
        const frame = parse(data);
        if (frame?.type === 'ping') socket.send(JSON.stringify({ type: 'pong' }));
        if (frame?.type === 'session') answer(frame.message, { hello, push }, socket);
      });
    });
  }

  let server;
  async function listen() {
    server = new WebSocketServer({ host: '127.0.0.1', port, path: '/ws' }).on('connection', serve);
    await once(server, 'listening');
    port = server.address().port;
  }
  const dropClients = () => server.clients.forEach((socket) => socket.terminate());
  function stopListening() {
    dropClients();
    return new Promise((resolve) => server.close(resolve));
  }
  await listen();

  const fake = {
    url: `ws://127.0.0.1:${port}/ws`,
    port,
    /** Assign another, to be a different daemon at the same address. */
    serverId: `srv_${randomBytes(6).toString('hex')}`,
    home,
    /** `password`, `pageSize` and `helloTimeoutMs` may be changed at any time. */
    settings,
    agents: world.agents,
    workspaces: world.workspaces,
    /** Every request as it came: `{ type, requestId, ...fields }`. */
    requests,
    hellos,
    ...world.controls,
    ...faults.controls,
    restart() {
      dropClients();
      world.shutDown();
    },
    crash() {
      dropClients();
      world.die();
    },
    /** Shuts down cleanly, and refuses connections until `start`. */
    async stop() {
      await stopListening();
      world.shutDown();
    },
    start: listen,
    async close() {
      await stopListening();
      rmSync(home, { recursive: true, force: true });
    },
  };
  return fake;
}
