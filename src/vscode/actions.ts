import type { Assessment } from '../model/assessment';
import type { Action } from '../model/exit-gate';
import { isClosedByOwner, isFinishing } from '../model/finishing';

/** The command behind each next step and unmet condition. */
const ACTION_COMMANDS: Record<Action, string | undefined> = {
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
  'hand-off': 'wayfinder.finish',
  none: undefined,
};

/** Once no ticket is left, the Finish page takes every step. A map that its owner has closed leads to its brief. */
export function commandOfStep(assessment: Assessment, action = assessment.next.action): string | undefined {
  if (isFinishing(assessment)) return 'wayfinder.finish';
  return action === 'none' && isClosedByOwner(assessment.effort) ? 'wayfinder.showBrief' : ACTION_COMMANDS[action];
}
