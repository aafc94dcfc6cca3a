import * as vscode from 'vscode';
import { describeAge } from '../../model/words';
import { concludeTicket } from '../../workflow/advance';
import { claimTicket, releaseClaim } from '../../workflow/claim';
import type { App } from '../app';
import { inert } from '../inert';
import { confirm, offer } from '../notices';
import { chooseMap, chooseTicket, orCancel, type Target } from '../target';

export async function advance(app: App, target: Target): Promise<void> {
  const map = await chooseMap(app.maps, target);
  const owner = await map.userName();
  const held = await claimTicket(map.tracker, owner, target.handle);
  await app.claims.remember(held.token);
  const ask = (prompt: string) =>
    orCancel(
      vscode.window.showInputBox({ title: inert(held.ticket.title), prompt: inert(prompt), ignoreFocusOut: true }),
    );
  const decision = { value: await ask(held.ticket.question), rationale: await ask('Why?'), owner };
  const { outcome, message } = await concludeTicket(
    map.tracker,
    { handle: held.ticket.handle, by: held, actor: { kind: 'person', name: owner } },
    { kind: 'decision', ...decision, evidence: '', constraints: '', rejected_alternatives: [] },
  );
  if (outcome === 'RECONCILE_REQUIRED') {
    offer('warning', message, { 'Reconcile Map': () => vscode.commands.executeCommand('wayfinder.reconcile', target) });
  }
}

export async function release(app: App, target: Target): Promise<void> {
  const map = await chooseMap(app.maps, target);
  const ticket = await chooseTicket(map, target, {
    prompt: 'Release which claim?',
    none: 'No ticket of this map is claimed.',
    fits: ({ claim }) => claim !== undefined,
  });
  const { claim } = ticket;
  if (claim && !app.claims.tokenFor(ticket)) {
    const when = claim.time ? ` ${describeAge(claim.time, Date.now())}` : '';
    await confirm(
      `Release the claim on “${ticket.title}”?`,
      `${claim.owner} claimed it${when}, and may still be working on it.`,
      'Release',
    );
  }
  await releaseClaim(map.tracker, ticket);
  await map.refresh();
}
