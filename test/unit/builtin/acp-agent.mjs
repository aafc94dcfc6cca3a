// A custom agent that speaks the Agent Client Protocol. The last line of each prompt is a list of steps, as JSON.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk';

const historyOf = (sessionId) => join(process.argv[2], `history-${sessionId}`);
const options = ['allow_always', 'reject_always', 'allow_once', 'reject_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));
const say = (client, sessionId, text) =>
  client.notify('session/update', {
    sessionId,
    update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } },
  });

const connection = agent({ name: 'baker' })
  .onRequest('initialize', () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }))
  .onRequest('session/new', () => ({ sessionId: randomUUID() }))
  .onRequest('session/load', async ({ client, params: { sessionId } }) => {
    if (!existsSync(historyOf(sessionId))) throw new RequestError(-32002, 'No such session');
    await say(client, sessionId, readFileSync(historyOf(sessionId), 'utf8'));
    return {};
  })
  .onRequest('session/prompt', async ({ client, params: { sessionId, prompt } }) => {
    const [{ text }] = prompt;
    const steps = JSON.parse(text.split('\n').at(-1));
    if (steps[0]?.fail) throw new RequestError(-32603, steps[0].fail);
    appendFileSync(historyOf(sessionId), `${text}\n`);
    for (const step of steps) {
      if (step.say) await say(client, sessionId, step.say);
      if (step.crash) process.stderr.write(`${step.crash}\n`, () => process.exit(3));
      if (step.crash || step.hang) await new Promise(() => undefined);
      if (!step.ask) continue;
      const toolCall = { toolCallId: randomUUID(), ...step.ask };
      const { outcome } = await client.request('session/request_permission', { sessionId, toolCall, options });
      await say(client, sessionId, `${outcome.optionId} `);
    }
    return { stopReason: 'end_turn' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
await connection.closed;
