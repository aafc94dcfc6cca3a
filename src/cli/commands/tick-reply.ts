import type { TickResult } from '../../dispatch/loop';
import { describeResult } from '../../dispatch/lost-results';
import { whyItNeedsUser } from '../../dispatch/needs';
import { reportsFor } from '../../dispatch/report';
import type { Dispatcher } from '../../dispatch/tick-context';
import { messageOf } from '../../model/errors';
import type { Reply } from './command';

const WAYS_OUT = 'Use wayfinder dispatch --restore TICKET, or --discard TICKET.';

export async function describeTick(
  dispatcher: Dispatcher,
  checkout: string,
  result: TickResult,
  dryRun = false,
): Promise<Reply> {
  if ('error' in result) {
    const error = messageOf(result.error);
    return { json: { checkout, state: 'error', error }, text: () => `${checkout}: ${error}`, failed: true };
  }
  const { state, notes, busy, capacity, started, waiting, tickets } = result.report;
  const reports = await reportsFor(dispatcher, checkout);
  const bindings = (await dispatcher.ledger.bindings())
    .filter((binding) => binding.checkout === checkout)
    .map((binding) => ({
      ...binding,
      needsUser: whyItNeedsUser(binding, tickets[binding.dispatchId], reports) ?? null,
    }))
    .filter(({ phase, needsUser }) => phase !== 'closed' || needsUser !== null);
  const results = reports.map(({ title, handle, outcome, why, needsUser }) => ({
    title,
    handle,
    outcome,
    why,
    needsUser,
  }));
  const lines = [
    `${checkout}: ${state === 'ran' ? `${busy} of ${capacity} running` : state}`,
    ...notes,
    ...started.map((handle) => `${dryRun ? 'would start' : 'started'} ${handle}`),
    ...bindings.map(({ title, phase, sessionState, needsUser, diagnostic }) => {
      const standing = phase === 'active' ? `active, session ${sessionState ?? 'starting'}` : phase;
      return `${title}: ${needsUser ? `needs you: ${needsUser}` : standing}. ${diagnostic ?? ''}`.trim();
    }),
    ...results.map((kept) => {
      const lead = `${kept.title}: its result is kept, and is not in the ticket yet. ${kept.why ?? ''}`;
      return kept.needsUser ? `${lead} ${WAYS_OUT}\n${describeResult(kept)}` : lead;
    }),
    ...waiting.map(({ title, message, code }) => `${title}: ${message}${code === 'rewound' ? ` ${WAYS_OUT}` : ''}`),
  ];
  return {
    json: { checkout, state, notes, busy, capacity, started, waiting, bindings, results },
    text: () => lines.join('\n  '),
  };
}
