import assert from 'node:assert/strict';
import { daemonTest, HELLO } from './daemon';
import { RECORDED_SHAPES } from './recorded-shapes';

/** Fields that the daemon's schema has, and that happen not to be in the recording. */
const UNRECORDED = ['model.aliases'];
/** Of the long records, the fake has the fields that a client could decide something by. */
const ABRIDGED = ['server_info', 'agent', 'workspace', 'gitRuntime', 'permission', 'checkout'];

function assertShape(name, value) {
  const fields = RECORDED_SHAPES[name].split(/\s+/).map((field) => /^(\w+)(\??):(.+)$/.exec(field));
  for (const [, key, optional] of ABRIDGED.includes(name) ? [] : fields)
    assert.ok(optional || key in value, `${name} lacks ${key}`);
  for (const [key, given] of Object.entries(value)) {
    if (UNRECORDED.includes(`${name}.${key}`)) continue;
    const types = fields.find((field) => field[1] === key)?.[3].split('|');
    assert.ok(types, `A real ${name} has no ${key}`);
    const kind = given === null ? 'null' : Array.isArray(given) ? 'list' : typeof given;
    if (types.includes(kind)) continue;
    const record = types.find((type) => RECORDED_SHAPES[type.replace('[]', '')]);
    assert.equal(kind, record && (record.endsWith('[]') ? 'list' : 'object'), `${name}.${key} is not ${types}`);
    for (const item of [given].flat()) assertShape(record.replace('[]', ''), item);
  }
}

describe('the fake Paseo daemon', () => {
  daemonTest('answers in the shapes that a real one does', async ({ fake, checkout, bare }) => {
    const client = await bare();
    const seen = new Set();
    const check = ({ type, payload }) => {
      const name = type === 'status' ? payload.status : type;
      seen.add(name);
      assertShape(name, payload);
      return payload;
    };
    const ask = async (...request) => check(await client.exchange(...request));
    check(await client.next(({ type }) => type === 'status'));
    await ask('list_available_providers_request');
    for (const provider of ['mock', 'ghost', 'nope']) await ask('list_provider_models_request', { provider });
    const create = (source) => ask('workspace.create.request', { source: { kind: 'worktree', ...source } });
    assert.equal((await create({})).errorCode, 'source_required');
    assert.equal((await create({ cwd: checkout, refName: 'nope' })).error, 'Base branch not found: nope');
    assert.equal((await create({ cwd: fake.home })).error, 'Create worktree requires a git repository');
    const { workspace } = await create({ cwd: checkout, worktreeSlug: 'My_Prefix.X-45' });
    assert.equal(workspace.worktreeSlug, 'my-prefix-x-45');
    await create({ cwd: checkout, worktreeSlug: 'second' });
    await ask('fetch_workspaces_request', { page: { limit: 1 } });
    const start = (provider) =>
      ask('create_agent_request', {
        config: { provider, model: 'echo', cwd: workspace.workspaceDirectory, title: 'Oven' },
        workspaceId: workspace.id,
        initialPrompt: 'Begin.',
      });
    await start('nope');
    const { agentId } = await start('mock');
    for (const step of [fake.askPermission, fake.finishTurn, fake.failTurn, fake.archive]) {
      step(agentId);
      await ask('fetch_agent_request', { agentId });
      await ask('fetch_agents_request', { filter: { includeArchived: true } });
    }
    for (const id of [agentId, 'nope']) await ask('send_agent_message_request', { agentId: id, text: 'Go on.' });
    await ask('fetch_agent_request', { agentId: 'nope' });
    assert.equal((await ask('fetch_agents_request', { page: { limit: 1, cursor: 'zzz' } })).code, 'invalid_cursor');
    assert.equal((await ask('agent.create.request')).code, 'unknown_schema');
    const replies = Object.keys(RECORDED_SHAPES).filter((name) => name.includes('_') || name.includes('.'));
    assert.deepEqual([...seen].sort(), replies.sort());
    const types = client.messages.map(({ type }) => type);
    for (const unasked of ['project.update', 'workspace_update', 'checkout_status_update', 'activity_log'])
      assert.ok(types.includes(unasked), unasked);
  });

  daemonTest('closes with the daemon’s codes', async ({ fake, bare }) => {
    const codeFor = async (hello) => (await bare(hello)).closed;
    assert.equal(await codeFor({ ...HELLO, clientType: 'vscode' }), 4002);
    assert.equal(await codeFor({ ...HELLO, protocolVersion: 0 }), 4003);
    fake.settings.password = 'rye';
    assert.equal(await codeFor(HELLO), 4401);
    fake.settings.helloTimeoutMs = 1;
    assert.equal(await codeFor(null), 4001);
  });

  daemonTest('fails the request of a given number, and no other', async ({ fake, bare }) => {
    const { exchange } = await bare();
    await exchange('project.list.request');
    fake.failRequest(2);
    const types = [];
    for (let count = 0; count < 3; count++) types.push((await exchange('project.list.request')).type);
    assert.deepEqual(types, ['project.list.response', 'rpc_error', 'project.list.response']);
  });
});
