import { existsSync, watchFile } from 'node:fs';
import { DispatchLoop, tryTick, type TickResult } from '../../dispatch/loop';
import type { Dispatcher } from '../../dispatch/tick-context';
import { InputError, messageOf } from '../../model/errors';
import { coalesce } from '../../system/coalesce';
import type { Call, Reply } from './command';

const CONFIG_POLL_MS = 500;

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

/** Keeps a loop on each checkout, as the configuration comes to name it. One that is off or gone does nothing. */
async function keepDispatching(call: Call): Promise<void> {
  const dispatcher = await call.services.dispatcher();
  const { configs } = dispatcher;
  const loops = new Map<string, DispatchLoop>();
  const watched = new Set<string>();
  const watchMapOf = async (checkout: string, loop: DispatchLoop) => {
    const source = await configs
      .get(checkout)
      .then((config) => config && dispatcher.sourceFor(config))
      .catch(() => undefined);
    const map = source?.mapFile;
    // A map that is on another branch is watched from the first tick that finds it.
    if (map === undefined || watched.has(map) || !existsSync(map)) return;
    watched.add(map);
    await call.services.watchMap(map, loop.noticeMap.bind(loop));
  };
  const loopFor = (checkout: string) => {
    let said = '';
    const loop: DispatchLoop = new DispatchLoop(dispatcher, checkout, async (result) => {
      await watchMapOf(checkout, loop);
      const reply = await describeTick(dispatcher, checkout, result).catch((error: unknown) =>
        describeTick(dispatcher, checkout, { error }),
      );
      if (reply.text() !== said) call.say(reply);
      said = reply.text();
    });
    return loop;
  };
  const tickEveryCheckout = coalesce(async () => {
    // Each tick says so itself when the file cannot be read.
    for (const checkout of await configs.checkouts().catch(() => []))
      if (!loops.has(checkout)) loops.set(checkout, loopFor(checkout));
    for (const loop of loops.values()) void loop.tick();
  });
  watchFile(configs.path, { interval: CONFIG_POLL_MS }, () => void tickEveryCheckout());
  await tickEveryCheckout();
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
      const result = await tryTick(dispatcher, checkout, { dryRun });
      replies.push(await describeTick(dispatcher, checkout, result, dryRun));
    }
    return {
      json: { schema: 'wayfinder-dispatch-v1', ticks: replies.map(({ json }) => json) },
      text: () => replies.map((reply) => reply.text()).join('\n'),
      failed: replies.some(({ failed }) => failed),
    };
  }

  await keepDispatching(call);
  return {
    json: { watching: checkouts },
    text: () => 'Dispatching. Ctrl+C stops this, and leaves the workers running.',
  };
}
