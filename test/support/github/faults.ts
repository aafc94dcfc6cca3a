/**
 * The ways in which the fake can be made to misbehave. Where a method takes `which`, that is a count (1 is the next
 * request, and only that one is affected) or a test of the logged request. Each returns a function that ends the fault.
 */
import { FieldError } from './graphql-objects';
import { errorReply } from './rest';

/** In place of a reply: the connection is broken. */
export const DROP = Symbol('drop');

export class Faults {
  /** A query that may return more nodes than this gets 502, as when GitHub runs out of time. */
  mostNodes = Infinity;
  /** A query gets this many issues. The rest are null, each with a resource-limit error. */
  mostIssues = Infinity;
  /** A timeline event that leads to one of these is FORBIDDEN, as under SAML or with a fine-grained token. */
  forbiddenRepositories = new Set();
  /** A query that lists collaborators fails as a whole, with INSUFFICIENT_SCOPES. */
  lacksCollaboratorScope = false;
  #interceptors = new Set();
  #spoiled = new Set();

  /** `handle(request, proceed)` returns the reply, `{ status, headers, body }` or `DROP`. `proceed()` carries it out. */
  intercept(which, handle) {
    let seen = 0;
    const applies = typeof which === 'number' ? () => ++seen === which : which;
    const interceptor = (request, proceed) => (applies(request) ? handle(request, proceed) : proceed());
    this.#interceptors.add(interceptor);
    return () => void this.#interceptors.delete(interceptor);
  }

  /** It has no effect, and gets an error. */
  fail(which, status = 502, message = 'Server Error') {
    return this.intercept(which, () => errorReply(status, message));
  }

  /** It takes effect, and then the connection breaks. */
  loseReply(which) {
    return this.intercept(which, async (_request, proceed) => {
      await proceed();
      return DROP;
    });
  }

  goOffline() {
    return this.intercept(
      () => true,
      () => DROP,
    );
  }

  /** `kind` is 'primary' (403 with a reset time), 'secondary' (429 with retry-after) or 'graphql' (200 with an error). */
  rateLimit(kind, seconds = 60, which = () => true) {
    const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.ceil(Date.now() / 1000) + seconds) };
    const message = 'API rate limit exceeded for user.';
    const reply = {
      primary: errorReply(403, message, spent),
      secondary: errorReply(429, 'You have exceeded a secondary rate limit.', { 'retry-after': String(seconds) }),
      graphql: { status: 200, headers: spent, body: { errors: [{ type: 'RATE_LIMITED', message }] } },
    }[kind];
    return this.intercept(which, ({ isGraphql }, proceed) => (kind === 'graphql' && !isGraphql ? proceed() : reply));
  }

  /** Matching requests wait. `await gate.next(test)` gives the first such one, whose `release()` carries it out. */
  hold(which = () => true) {
    const waiting = [];
    let arrival = deferred();
    const end = this.intercept(which, (request, proceed) => {
      return new Promise((resolve) => {
        const held = {
          request,
          release() {
            waiting.splice(waiting.indexOf(held), 1);
            const reply = proceed();
            resolve(reply);
            return reply;
          },
        };
        waiting.push(held);
        arrival.resolve();
        arrival = deferred();
      });
    });
    return {
      waiting,
      async next(test = () => true) {
        while (!waiting.some(({ request }) => test(request))) await arrival.promise;
        return waiting.find(({ request }) => test(request));
      },
      open() {
        end();
        for (const held of [...waiting]) held.release();
      },
    };
  }

  /**
   * Spoils one GraphQL field of an issue. `how` is 'error' (null, with an entry in `errors`), or for a connection
   * 'short' (its last node is missing) or 'null' (its last node is null).
   */
  spoil(issue, field, how) {
    const spoiled = { issue, field, how };
    this.#spoiled.add(spoiled);
    return () => void this.#spoiled.delete(spoiled);
  }

  clear() {
    this.#interceptors.clear();
    this.#spoiled.clear();
    this.forbiddenRepositories.clear();
    this.mostNodes = this.mostIssues = Infinity;
    this.lacksCollaboratorScope = false;
  }

  spoilField(issue, field, value) {
    for (const { how, ...where } of this.#spoiled) {
      if (where.issue !== issue || where.field !== field) continue;
      if (how === 'error') throw new FieldError('INTERNAL', 'Something went wrong while executing your query.');
      return { ...value, nodes: [...value.nodes().slice(0, -1), ...(how === 'null' ? [null] : [])] };
    }
    return value;
  }

  /** Passes a request through every interceptor, oldest first, and then to `answer`. */
  run(request, answer) {
    const from = async ([first, ...rest]) => (first ? first(request, () => from(rest)) : answer());
    return from([...this.#interceptors]);
  }
}

function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}
