/** Answers one REST request: finds its repository and issue, with GitHub's redirects, and checks both directions. */
import { checkReply, checkRequest, findOperation } from './openapi';
import { Violation } from './published';
import { notFound, Refusal, ROUTES } from './rest-routes';
import { issueApiUrl } from './rest-shapes';
import { sameName } from './world';

export function errorReply(status, message, headers = {}) {
  return { status, headers, body: { message, documentation_url: 'https://docs.github.com/rest' } };
}

/** The published operation of a request. A redirect after a rename names the repository by its id. */
function routeOf(world, { method, path }) {
  const named = path.replace(/^\/api\/v3/, '').replace(/^\/repositories\/(\d+)/, (byId, id) => {
    const repository = world.repositories.find((candidate) => candidate.id === Number(id));
    return repository ? `/repos/${repository.name}` : byId;
  });
  return findOperation(method, named);
}

export function answerRest(world, request) {
  const { operation, params } = routeOf(world, request);
  if (!ROUTES[operation.operationId]) throw new Violation(`The fake lacks ${operation.operationId}`);
  checkRequest(operation, request.search, request.body);
  let reply;
  try {
    const [status, body] = ROUTES[operation.operationId](callFor(world, request, params));
    reply = { status, body };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reply = errorReply(error.status, error.message, error.headers);
  }
  checkReply(operation, reply);
  return reply;
}

function callFor(world, { method, path, login, body }, params) {
  const { features } = world;
  if (!features.subIssues && /\/sub_issues?$/.test(path)) throw notFound();
  if (!features.dependencies && path.includes('/dependencies/')) throw notFound();
  const name = `${params.owner}/${params.repo}`;
  const repository = world.repository(name);
  if (!repository?.allows(login, 'read')) throw notFound();
  if (!sameName(repository.name, name)) {
    const location = world.url + path.replace(/\/repos\/[^/]+\/[^/]+/, `/repositories/${repository.id}`);
    throw new Refusal(method === 'GET' ? 301 : 307, 'Moved Permanently', { location });
  }
  const issue = params.issue_number && issueAt(repository, params.issue_number, path, login);
  const may = (permission) => repository.allows(login, permission);
  return { world, features, login, body, params, repository, issue, may };
}

function issueAt(repository, number, path, login) {
  const slot = repository.slots.get(Number(number));
  if (slot?.deleted) throw new Refusal(410, 'This issue was deleted');
  if (!slot || slot.movedTo?.repository.allows(login, 'read') === false) throw notFound();
  if (!slot.movedTo) return slot;
  // Even a write gets 301, which an ordinary client follows as a GET.
  const location = issueApiUrl(slot.movedTo) + path.replace(/^.*?\/issues\/\d+/, '');
  throw new Refusal(301, 'Moved Permanently', { location });
}
