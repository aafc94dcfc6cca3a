/** A model's server on loopback, which makes the tool calls that a test gives it. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { WIRES } from './model-wires';

export const LAST_WORDS = 'That is all for this turn.';

/** opencode 2 does not wait for its MCP servers. It announces their tools between steps, in the user's name. */
const isAnnouncement = ({ role, text }) => role === 'user' && text.startsWith('<system-update>');
const WAITING = 'waiting_';

function describeRequest({ messages: all, tools }) {
  const messages = all.filter((message) => !isAnnouncement(message) && !message.id?.startsWith(WAITING));
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const said = (who, among = messages) => among.filter(({ role }) => role === who).map(({ text }) => text);
  const prompt = turn[0].text;
  return {
    ticket: /"ticket_handle": "(.*?)"/.exec(prompt)?.[1],
    prompt,
    prompts: said('user'),
    replies: said('assistant'),
    /** What the tools have answered in this turn. */
    results: said('tool', turn),
    hasCatalog: all.some(({ role, text }) => role !== 'tool' && text.includes('tools.wayfinder')),
    tools,
  };
}

/**
 * `script` gives a turn's calls, as `[tool, arguments]`. They are made one at a time, and then the turn ends, with the
 * last step if that is a string. Or it gives the `status` and `error` to refuse with. A request that offers no tools,
 * as for a conversation's title, does not reach it.
 */
export async function startScriptedModel(script) {
  const requests = [];
  const answer = async (incoming, response) => {
    const wire = WIRES.find(({ path }) => path.test(incoming.url));
    if (!wire) return void response.writeHead(404).end();
    const body = await json(incoming);
    const request = { ...describeRequest(wire.read(body)), model: body.model };
    const isAside = request.tools.length === 0;
    const count = isAside ? 0 : requests.push(request);
    const steps = isAside ? ['A title'] : await script(request);
    if (steps.status) {
      response.writeHead(steps.status, { 'content-type': 'application/json' });
      return void response.end(JSON.stringify({ error: steps.error }));
    }
    let step = steps[request.results.length] ?? LAST_WORDS;
    // Like a real model, it calls no tool that it has not been told of.
    const waits = step[0] === 'execute' && !request.hasCatalog && count < 30;
    if (waits) step = await sleep(500, ['execute', { code: `return ${count}` }]);
    const id = `${waits ? WAITING : 'call_'}${count}`;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of wire.write(typeof step === 'string' ? { id, words: step } : { id, call: step })) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  };
  const server = createServer((incoming, response) => {
    // An agent would retry a 500 for minutes.
    answer(incoming, response).catch((error) => response.writeHead(400).end(String(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    requests,
    lastAbout: (ticket) => requests.findLast((request) => request.ticket === ticket),
    close() {
      server.closeAllConnections();
      return once(server.close(), 'close');
    },
  };
}
