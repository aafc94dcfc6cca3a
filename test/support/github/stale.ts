/** Makes the fake answer queries from a copy that lacks the latest write, as GitHub's replicas can. */

const copyOf = (stored) =>
  Object.fromEntries(Object.entries(stored).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]));

/** Returns the function that puts every issue and comment back as it is now. */
function snapshot(github) {
  const issues = [...github.issues.values()];
  const fields = [...issues, ...issues.flatMap(({ comments }) => comments)].map((stored) => [stored, copyOf(stored)]);
  const slots = github.repositories.map((repository) => [repository, new Map(repository.slots)]);
  return () => {
    for (const [stored, copy] of fields) {
      for (const key of Object.keys(stored)) if (!(key in copy)) delete stored[key];
      Object.assign(stored, copyOf(copy));
    }
    for (const [repository, copy] of slots) repository.slots = new Map(copy);
  };
}

/**
 * After each write that passes `which`, some of that token's queries see the world as it was before the write.
 * `isStale(n)` says whether the nth does. Returns a function that ends the fault and gives the count of stale replies.
 */
export function readStale(github, { which = () => true, isStale = (n) => n === 1 } = {}) {
  const behind = new Map();
  let count = 0;
  const end = github.faults.intercept(
    () => true,
    async (request, proceed) => {
      if (request.isWrite && which(request)) behind.set(request.token, { rewind: snapshot(github), reads: 0 });
      else if (request.isWrite) behind.delete(request.token);
      const lag = behind.get(request.token);
      if (!request.isGraphql || !lag || !isStale(++lag.reads)) return proceed();
      const restore = snapshot(github);
      count++;
      lag.rewind();
      return proceed().finally(restore);
    },
  );
  return () => {
    end();
    return count;
  };
}
