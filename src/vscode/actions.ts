import type { Action } from '../model/exit-gate';

/** The command behind each next step and unmet condition. */
export const ACTION_COMMANDS: Partial<Record<Action, string>> = {
  advance: 'wayfinder.advance',
  review: 'wayfinder.openSource',
  continue: 'wayfinder.openSource',
  mend: 'wayfinder.openSource',
  unblock: 'wayfinder.openSource',
  reconcile: 'wayfinder.reconcile',
};
