/** A chat-completions server on loopback, which makes the tool calls that a test gives it. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export const LAST_WORDS = 'That is all for this turn.';

const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join('\n') : (content ?? ''));

/** opencode 2 does not wait for its MCP servers. It announces their tools between steps, in the user's name. */
const isAnnouncement = (message) => message.role === 'user' && textOf(message).startsWith('<system-update>');
const WAITING = 'waiting_';

function describeRequest({ messages: all, tools = [] }) {
  const messages = all.filter((message) => !isAnnouncement(message) && !message.tool_call_id?.startsWith(WAITING));
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const said = (who, among = messages) => among.filter(({ role }) => role === who).map(textOf);
  const prompt = textOf(turn[0]);
  return {
    ticket: /"ticket_handle": "(.*?)"/.exec(prompt)?.[1],
    prompt,
    prompts: said('user'),
    replies: said('assistant'),
    /** What the tools have answered in this turn. */
    results: said('tool', turn),
    hasCatalog: all.some((message) => message.role !== 'tool' && textOf(message).includes('tools.wayfinder')),
    tools: tools.map((tool) => tool.function.name),
  };
}

/**
 * `script` gives a turn's calls, as `[tool, arguments]`. They are made one at a time, and then the turn ends. Or it gives
 * the `status` and `error` to refuse with.
 */
export async function startScriptedModel(script) {
  const requests = [];
  const answer = async (incoming, response) => {
    const request = describeRequest(await json(incoming));
    const count = requests.push(request);
    const steps = await script(request);
    if (steps.status) {
      response.writeHead(steps.status, { 'content-type': 'application/json' });
      return void response.end(JSON.stringify({ error: steps.error }));
    }
    const step = steps[request.results.length] ?? [];
    // Like a real model, it calls no tool that it has not been told of.
    const waits = step[0] === 'execute' && !request.hasCatalog && count < 30;
    if (waits) await sleep(500);
    const [name, input] = waits ? ['execute', { code: `return ${count}` }] : step;
    const id = `${waits ? WAITING : 'call_'}${count}`;
    const delta = name
      ? { tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(input) } }] }
      : { content: LAST_WORDS };
    const event = (choice) =>
      `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', created: 0, model: 'scripted', choices: [{ index: 0, ...choice }] })}\n\n`;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(event({ delta: { role: 'assistant', ...delta }, finish_reason: null }));
    response.write(event({ delta: {}, finish_reason: name ? 'tool_calls' : 'stop' }));
    response.end('data: [DONE]\n\n');
  };
  const server = createServer((incoming, response) => {
    // An agent would retry a 500 for minutes.
    answer(incoming, response).catch((error) => response.writeHead(400).end(String(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    lastAbout: (ticket) => requests.findLast((request) => request.ticket === ticket),
    close() {
      server.closeAllConnections();
      return once(server.close(), 'close');
    },
  };
}
