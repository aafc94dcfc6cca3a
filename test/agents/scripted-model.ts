/** A chat-completions server on loopback, which makes the tool calls that a test gives it. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const LAST_WORDS = 'That is all for this turn.';

const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join('\n') : (content ?? ''));

function describeRequest({ messages, tools = [] }) {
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
    const id = `call_${requests.push(request)}`;
    const steps = await script(request);
    if (steps.status) {
      response.writeHead(steps.status, { 'content-type': 'application/json' });
      return void response.end(JSON.stringify({ error: steps.error }));
    }
    const [name, input] = steps[request.results.length] ?? [];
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
