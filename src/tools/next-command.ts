import type { Assessment } from '../model/assessment';

/** The command that takes the next step, where one does. Only an id that a shell would leave alone is filled in. */
export function nextCommand({ next, route }: Assessment): string | undefined {
  const ticket = next.handle === undefined ? undefined : route.ticket(next.handle);
  const id = /^#?(\w[\w.-]*)$/.exec(ticket?.id ?? '')?.[1] ?? 'TICKET';
  const isSetAside = ticket?.status === 'BLOCKED' || ticket?.status === 'DEFERRED';
  const commands: Partial<Record<typeof next.action, string | false>> = {
    advance: `claim MAP ${id} --owner NAME`,
    review: `review MAP ${id}`,
    continue: `resolve MAP ${id} --token TOKEN --file PATH`,
    unblock: isSetAside && `reopen MAP ${id}`,
    reconcile: 'reconcile MAP',
    'resume-chart': 'reconcile MAP',
    'request-readiness': 'reconcile MAP',
    'add-ticket': 'add-ticket MAP --title TEXT',
    'graduate-fog': 'graduate-fog MAP FOG --file PATH',
    'set-boundaries': 'set-boundaries MAP --scope TEXT --acceptance TEXT --out-of-scope TEXT',
    'set-acceptor': 'set-boundaries MAP --acceptor NAME',
    'hand-off': 'hand-off MAP',
  };
  const command = commands[next.action];
  return command ? `wayfinder ${command}` : undefined;
}
