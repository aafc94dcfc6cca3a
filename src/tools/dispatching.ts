import { DispatchLoop, type TickResult } from '../dispatch/loop';
import { runTick } from '../dispatch/tick';
import type { Dispatcher } from '../dispatch/tick-context';
import { InputError, messageOf } from '../model/errors';
import type { Call, Reply } from './operation';

async function describeTick(
  { ledger }: Dispatcher,
  checkout: string,
  result: TickResult,
  dryRun = false,
): Promise<Reply> {
  if ('error' in result) {
    const error = messageOf(result.error);
    return { json: { checkout, state: 'error', error }, text: () => `${checkout}: ${error}`, failed: true };
  }
  const { state, notes, busy, capacity, started, waiting } = result.report;
  const bindings = (await ledger.bindings()).filter(
    (binding) => binding.checkout === checkout && binding.phase !== 'closed',
  );
  const lines = [
    `${checkout}: ${state === 'ran' ? `${busy} of ${capacity} running` : state}`,
    ...notes,
    ...started.map((handle) => `${dryRun ? 'would start' : 'started'} ${handle}`),
    ...bindings.map(({ title, phase, diagnostic }) => `${title}: ${phase}. ${diagnostic ?? ''}`.trim()),
    ...waiting.map(({ title, message }) => `${title}: ${message}`),
  ];
  return {
    json: { checkout, state, notes, busy, capacity, started, waiting, bindings },
    text: () => lines.join('\n  '),
  };
}

export async function dispatch({ once, dryRun }: { once?: boolean; dryRun?: boolean }, call: Call): Promise<Reply> {
  const dispatcher = await call.services.dispatcher();
  const checkouts = await dispatcher.configs.checkouts();
  if (checkouts.length === 0)
    throw new InputError(
      `Dispatch has not been set up. Turn it on in the editor, or write ${dispatcher.configs.path}.`,
    );
  if (once || dryRun) {
    const replies: Reply[] = [];
    for (const checkout of checkouts) {
      const result = await runTick(dispatcher, checkout, { dryRun }).then(
        (report) => ({ report }),
        (error: unknown) => ({ error }),
      );
      replies.push(await describeTick(dispatcher, checkout, result, dryRun));
    }
    return {
      json: { schema: 'wayfinder-dispatch-v1', ticks: replies.map(({ json }) => json) },
      text: () => replies.map((reply) => reply.text()).join('\n'),
      failed: replies.some(({ failed }) => failed),
    };
  }

  for (const checkout of checkouts) {
    let said = '';
    const loop = new DispatchLoop(dispatcher, checkout, async (result) => {
      const reply = await describeTick(dispatcher, checkout, result).catch((error: unknown) =>
        describeTick(dispatcher, checkout, { error }),
      );
      if (reply.text() !== said) call.say(reply);
      said = reply.text();
    });
    const scope = (await dispatcher.configs.get(checkout).catch(() => undefined))?.scope;
    if (scope?.kind === 'local') await call.services.watchMap(scope.map, loop.noticeMap.bind(loop));
    void loop.tick();
  }
  return {
    json: { watching: checkouts },
    text: () => 'Dispatching. Ctrl+C stops this, and leaves the workers running.',
  };
}
