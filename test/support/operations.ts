/** Each operation as one call, made by a person unless the test names another actor. */
import { execute } from '../../src/app/operation';
import { addTicket as addTicketOperation } from '../../src/app/operations/add-ticket';
import { claim, release } from '../../src/app/operations/claim';
import { conclude } from '../../src/app/operations/conclude';
import * as map from '../../src/app/operations/edit-map';
import { editTicket as editTicketOperation } from '../../src/app/operations/edit-ticket';
import { fix } from '../../src/app/operations/fix';
import * as fog from '../../src/app/operations/fog';
import { handOff as handOffOperation } from '../../src/app/operations/hand-off';
import * as repair from '../../src/app/operations/reconcile';
import * as restate from '../../src/app/operations/restate';
import { accept, reject } from '../../src/app/operations/review';
import { supersede } from '../../src/app/operations/supersede';

const run = (tracker, operation, input, actor = { kind: 'person', name: 'Ann' }) =>
  execute(tracker, actor, operation, input);

export const claimTicket = (tracker, owner, ticket = undefined) => run(tracker, claim, { owner, ticket });
export const takeOverClaim = (tracker, owner, seen) =>
  run(tracker, claim, { owner, ticket: seen.handle, replaces: seen.claim });
export const releaseClaim = (tracker, seen) => run(tracker, release, { ticket: seen.handle, claim: seen.claim ?? {} });

export function concludeTicket(tracker, { handle, actor, ...request }, outcome) {
  const input = { ticket: handle, ...request };
  return 'proposal' in request.by
    ? run(tracker, accept, { ...input, proposal: request.by.proposal, edited: outcome }, actor)
    : run(tracker, conclude, { ...input, outcome }, actor);
}
export const rejectProposal = (tracker, { handle, proposal }, reason, actor) =>
  run(tracker, reject, { ticket: handle, proposal, reason }, actor);

export const addTicket = async (tracker, draft) => (await run(tracker, addTicketOperation, draft)).created;
export const editTicket = (tracker, seen, edits) =>
  run(tracker, editTicketOperation, { ticket: seen.handle, seen, ...edits });
export const ruleOutTicket = (tracker, ticket, reason) => run(tracker, restate.ruleOut, { ticket, reason });
export const reopenTicket = (tracker, ticket) => run(tracker, restate.reopen, { ticket });
export const stillHolds = (tracker, ticket) => run(tracker, restate.stillHolds, { ticket });
export const supersedeTicket = (tracker, ticket, reason, successor = undefined) =>
  run(tracker, supersede, { ticket, reason, successor });

export const addFog = (tracker, text) => run(tracker, fog.addFog, { fog: text });
export const graduateFog = async (tracker, text, tickets) =>
  (await run(tracker, fog.graduateFog, { fog: text, tickets })).created;
export const ruleOutFog = (tracker, text, reason) => run(tracker, fog.ruleOutFog, { fog: text, reason });
export const stateBoundaries = (tracker, boundaries) => run(tracker, map.setBoundaries, boundaries);
export const editMap = (tracker, edits) => run(tracker, map.editMap, edits);
export const supersedeMap = (tracker) => run(tracker, map.supersedeMap, {});

export const applyFix = (tracker, finding) => run(tracker, fix, { finding });
export const reconcile = async (tracker, progress = undefined) =>
  (await run(tracker, repair.reconcile, { progress })).changes;
export const previewReconcile = (effort) => repair.previewReconcile(effort).changes;
export const handOff = (tracker, outcome) => run(tracker, handOffOperation, { outcome });
