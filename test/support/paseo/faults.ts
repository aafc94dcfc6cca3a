/**
 * Faults, each for one request. `which` is a request's type (the next such), a number (1 is the next request of any
 * type), or a function of the request.
 */
export function createFaults(requests) {
  const planned = [];
  const plan = (which, fault) => {
    const position = requests.length + which;
    const fits = {
      string: ({ type }) => type === which,
      number: () => requests.length === position,
      function: which,
    }[typeof which];
    planned.push({ fits, fault });
  };
  return {
    take(request) {
      const index = planned.findIndex(({ fits }) => fits(request));
      return index < 0 ? undefined : planned.splice(index, 1)[0].fault;
    },
    controls: {
      /** Does nothing, and answers with an `rpc_error`. */
      failRequest: (which, error = 'The daemon failed', code = 'handler_error') =>
        plan(which, ({ reject }) => reject(error, code)),
      /** Does nothing, and drops the connection. */
      loseRequest: (which) => plan(which, ({ drop }) => drop()),
      /** Does the work, and drops the connection. */
      loseReply: (which) =>
        plan(which, ({ perform, drop }) => {
          perform();
          drop();
        }),
      /** Does the work, and stays silent. */
      withholdReply: (which) => plan(which, ({ perform }) => perform()),
      /** Does the work, and answers with what `edit` makes of the payload. */
      editReply: (which, edit) =>
        plan(which, ({ perform, reply }) => {
          const [type, payload] = perform();
          reply([type, edit(payload)]);
        }),
      /** Runs `action` first, as someone who wins a race would. */
      beforeRequest: (which, action) =>
        plan(which, async ({ perform, reply, request }) => {
          await action(request);
          reply(perform());
        }),
      /** Drops the connection. The work is done, and can be seen, only once the returned function is called. */
      delayCreation(which) {
        let finish;
        plan(which, ({ perform, drop }) => {
          finish = perform;
          drop();
        });
        return () => {
          if (!finish) throw new Error('The request that was to be delayed has not come.');
          finish();
        };
      },
      clearFaults: () => void planned.splice(0),
    },
  };
}
