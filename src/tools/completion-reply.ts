import type { Completion } from '../workflow/completion';
import type { Reply } from './operation';

export function completionReply(
  { outcome, message, recorded, created, unblocked, restedOn }: Completion,
  more: object = {},
): Reply {
  const lists = Object.entries({ created, unblocked, restedOn }).flatMap(([name, tickets]) =>
    tickets?.length ? [[name, tickets.map(({ handle }) => handle)] as const] : [],
  );
  return {
    json: { outcome, message, recorded, ...Object.fromEntries(lists), ...more },
    // A proposal, a deferral or a blocker that was kept is the caller's work done, whatever its state is called.
    text: () =>
      [
        `${recorded ? 'Recorded' : outcome}: ${message}`,
        ...[...lists, ...Object.entries(more)].map(([name, value]) => `${name}: ${[value].flat().join(', ')}`),
      ].join('\n'),
    failed: outcome === 'RECONCILE_REQUIRED' || (outcome === 'BLOCKED' && !recorded),
  };
}
