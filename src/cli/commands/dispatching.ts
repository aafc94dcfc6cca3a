import { existsSync, watchFile } from 'node:fs';
import { DispatchLoop, tryTick } from '../../dispatch/loop';
import { discardResult, restoreResult, type TicketInCheckout } from '../../dispatch/lost-results';
import { Blocked, InputError } from '../../model/errors';
import { isNamed } from '../../dispatch/named';
import { coalesce } from '../../system/coalesce';
import type { Call, Reply } from './command';
import { completionReply } from './perform';
import { describeTick } from './tick-reply';

const CONFIG_POLL_MS = 500;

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

/** Among the tickets whose result is not in the map, the one with this title, handle or id. */
async function findLost({ services }: Call, name: string): Promise<TicketInCheckout> {
  const dispatcher = await services.dispatcher();
  const lost: (TicketInCheckout & { title: string })[] = [...(await dispatcher.reports.read()).waiting];
  for (const checkout of await dispatcher.configs.checkouts()) {
    const result = await tryTick(dispatcher, checkout, { dryRun: true });
    const waiting = 'report' in result ? result.report.waiting : [];
    lost.push(...waiting.filter(({ code }) => code === 'rewound').map((ticket) => ({ ...ticket, checkout })));
  }
  const named = lost.filter((ticket) => isNamed(ticket, name));
  const [found] = named;
  if (!found) throw new InputError(`No result for “${name}” waits. wayfinder dispatch --once lists those that do.`);
  if (named.some(({ map, handle }) => map !== found.map || handle !== found.handle))
    throw new InputError(`Several tickets are called “${name}”. Give the handle.`);
  return found;
}

export async function settleLostResult(name: string, choice: 'restore' | 'discard', call: Call): Promise<Reply> {
  if (!call.isAtTerminal) throw new Blocked(`Only a person can ${choice} a result, in a terminal or in the editor.`);
  const [dispatcher, ticket] = [await call.services.dispatcher(), await findLost(call, name)];
  if (choice === 'restore') return completionReply(await restoreResult(dispatcher, ticket));
  await discardResult(dispatcher, ticket);
  return completionReply({ outcome: 'MAP_READY', message: 'The result is discarded.' });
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
