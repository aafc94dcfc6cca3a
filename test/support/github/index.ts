import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { DROP, Faults } from './faults';
import { answerGraphql } from './graphql';
import { answerRest, errorReply } from './rest';
import { World } from './world';

export { DROP };

/**
 * A stateful GitHub on loopback, laid out as an Enterprise server. Seed and inspect it through `World`'s methods, and
 * make it misbehave through `faults`. `requests` logs `{ method, path, body, token, login, isGraphql, isWrite, status }`,
 * and a query's `points`.
 * `close()` throws if any request or reply broke GitHub's published schemas, so every test must await it.
 *
 * An older server lacks `subIssues`, `dependencies`, `duplicates`, `linkEvents` (their removal is in no timeline), or
 * `parentOnCreate` (it ignores `parent_issue_id`).
 *
 *     const github = await startFakeGitHub();
 *     const token = github.addUser('ann');
 *     const shop = github.addRepository('bakery/shop', { permissions: { ann: 'admin' } });
 *     const map = shop.addIssue({ title: 'Bakery', labels: ['wayfinder:map'] });
 *     shop.addIssue({ title: 'Oven', labels: ['wayfinder:grilling'], parent: map }).addComment('Gas.', 'ann');
 */
export async function startFakeGitHub({
  subIssues = true,
  dependencies = true,
  duplicates = true,
  linkEvents = true,
  parentOnCreate = subIssues,
} = {}) {
  const github = Object.assign(new World(), {
    features: { subIssues, dependencies, duplicates, linkEvents, parentOnCreate },
    faults: new Faults(),
    requests: [],
    violations: [],
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
      if (github.violations.length > 0) throw new Error(`The fake GitHub objects:\n${github.violations.join('\n')}`);
    },
  });
  const server = createServer(async (incoming, outgoing) => {
    const reply = await replyTo(github, incoming);
    if (reply === DROP) return void incoming.socket.destroy();
    outgoing.writeHead(reply.status, { 'content-type': 'application/json; charset=utf-8', ...reply.headers });
    outgoing.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  // A busy test must not find its idle connection closed under it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  github.url = `http://127.0.0.1:${server.address().port}`;
  return github;
}

async function replyTo(github, incoming) {
  const sent = await text(incoming).catch(() => undefined);
  if (sent === undefined) return DROP;
  const { method, headers, url } = incoming;
  try {
    const request = logEntry(github, method, new URL(url, github.url), headers, sent);
    github.requests.push(request);
    const reply = await github.faults.run(request, () => answer(github, request));
    request.status = reply.status;
    return reply;
  } catch (error) {
    github.violations.push(`${method} ${url}: ${error.message}`);
    return errorReply(500, error.message);
  }
}

function logEntry(github, method, { pathname: path, searchParams: search }, headers, sent) {
  const token = /^(?:token|bearer) (.+)$/i.exec(headers.authorization ?? '')?.[1];
  const body = sent === '' ? undefined : JSON.parse(sent);
  const isGraphql = method === 'POST' && path === '/api/graphql';
  const isWrite = isGraphql ? /^\s*mutation\b/.test(body.query) : method !== 'GET';
  return { method, path, search, headers, body, token, login: github.tokens.get(token), isGraphql, isWrite };
}

function answer(github, request) {
  if (!request.login) return errorReply(401, request.token ? 'Bad credentials' : 'Requires authentication');
  if (request.isGraphql) return answerGraphql(github, request, github.faults);
  return request.path.startsWith('/api/v3/') ? answerRest(github, request) : errorReply(404, 'Not Found');
}
