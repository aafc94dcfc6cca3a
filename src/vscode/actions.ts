import type { Action } from '../model/exit-gate';

/** The command behind each next step and unmet condition. */
export const ACTION_COMMANDS: Record<Action, string | undefined> = {
  advance: 'wayfinder.advance',
  review: 'wayfinder.openTicket',
  continue: 'wayfinder.openTicket',
  mend: 'wayfinder.openTicket',
  unblock: 'wayfinder.openTicket',
  reconcile: 'wayfinder.reconcile',
  'resume-chart': 'wayfinder.reconcile',
  'request-readiness': 'wayfinder.reconcile',
  'add-ticket': 'wayfinder.addTicket',
  'graduate-fog': 'wayfinder.graduateFog',
  'set-boundaries': 'wayfinder.setBoundaries',
  'set-acceptor': 'wayfinder.setAcceptor',
  'hand-off': 'wayfinder.handOff',
  none: undefined,
};
