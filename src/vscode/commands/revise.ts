import * as vscode from 'vscode';
import { InputError } from '../../model/errors';
import type { DraftTicket } from '../../model/plan';
import type { Ticket } from '../../model/ticket';
import { plural, shorten } from '../../model/words';
import { ruleOutFog } from '../../app/operations/fog';
import { reopen, ruleOut, stillHolds } from '../../app/operations/restate';
import { supersede } from '../../app/operations/supersede';
import type { OnMap } from '../app';
import { inert } from '../inert';
import type { ReadMap } from '../maps';
import { confirm, offer, showCompletion } from '../notices';
import { perform } from '../perform';
import { chooseTicket, ticketItem } from '../target';
import { offeredOn } from '../tree/traits';
import { Interview, type Choice } from './interview';
import { askTicket, canBlock, fogChoices, ticketChoices } from './questions';

export async function askRuleOut({ app, map, target }: OnMap): Promise<void> {
  const { effort, route } = map.assessment;
  const choices = [...fogChoices(map), ...ticketChoices(map, offeredOn(route, ruleOut))];
  await Interview.start(app, 'Rule Out of Scope', async (ask) => {
    const given = target.fog ?? target.handle;
    if (given === undefined && choices.length === 0)
      throw new InputError('This map has no fog or open ticket to rule out.');
    const name = given ?? (await ask.pick('Rule out what?', choices));
    const fog = effort.fog.find(({ text }) => text === name);
    const title = (fog ?? route.ticket(name))?.title ?? name;
    const reason = await ask.text(`Why is “${shorten(title, 80)}” out of scope?`);
    if (fog || target.fog !== undefined) await perform(map, ruleOutFog, { fog: name, reason });
    else showCompletion(map, await perform(map, ruleOut, { ticket: name, reason }));
  });
}

export async function askReopen({ map, target }: OnMap): Promise<void> {
  const ticket = await chooseTicket(map, target, {
    prompt: 'Reopen which ticket?',
    none: 'No ticket of this map is closed, deferred or blocked.',
    fits: offeredOn(map.assessment.route, reopen),
  });
  if (ticket.status === 'RESOLVED') {
    await confirm(
      `Reopen “${ticket.title}”?`,
      'Its answer stops counting, and stays in the ticket as history.',
      'Reopen',
    );
  }
  showCompletion(map, await perform(map, reopen, { ticket: ticket.handle }));
}

export async function askStillHolds({ map, target }: OnMap): Promise<void> {
  const ticket = await chooseTicket(map, target, {
    prompt: 'Which answer still holds?',
    none: 'No answer of this map is in doubt.',
    fits: offeredOn(map.assessment.route, stillHolds),
  });
  showCompletion(map, await perform(map, stillHolds, { ticket: ticket.handle }));
}

export async function askSupersede({ app, map, target }: OnMap): Promise<void> {
  const ticket = await chooseTicket(map, target, {
    prompt: 'Supersede which ticket?',
    none: 'No ticket of this map can be superseded.',
    fits: offeredOn(map.assessment.route, supersede),
  });
  await Interview.start(app, `Supersede “${shorten(ticket.title, 60)}”`, async (ask) => {
    const reason = await ask.text('Why does it no longer hold?');
    const successor = await askSuccessor(ask, map, ticket);
    const completion = await perform(map, supersede, { ticket: ticket.handle, reason, successor });
    showCompletion(map, completion);
    if (completion.restedOn?.length) void listRestedOn(map, ticket, completion.restedOn);
  });
}

async function askSuccessor(ask: Interview, map: ReadMap, ticket: Ticket): Promise<string | DraftTicket | undefined> {
  const isOther = (other: Ticket) => other.handle !== ticket.handle && canBlock(other);
  const others = ticketChoices(map, isOther);
  const existing: Choice[] = others.length > 0 ? [{ value: 'existing', label: 'An existing ticket' }] : [];
  const kind = await ask.pick('What takes its place?', [
    { value: 'new', label: 'A new ticket', description: 'What waited for the old one waits for this' },
    ...existing,
    { value: 'none', label: 'Nothing', description: 'The question no longer arises' },
  ]);
  if (kind === 'existing') return ask.pick('Which ticket takes its place?', others);
  if (kind === 'none') return undefined;
  // Whatever rested on the old ticket will wait for the new one, and so cannot block it.
  const resting = new Set(map.assessment.route.downstreamOf(ticket).map(({ handle }) => handle));
  const blockers = others.filter(({ value }) => !resting.has(value));
  return askTicket(ask, blockers, `Revisit: ${shorten(ticket.title, 180)}`);
}

async function listRestedOn(map: ReadMap, superseded: Ticket, tickets: Ticket[]): Promise<void> {
  const title = `${plural(tickets.length, 'ticket')} rested on “${shorten(superseded.title, 60)}”`;
  const chosen = await vscode.window.showQuickPick(
    tickets.map((ticket) => ticketItem(map, map.assessment.route.ticket(ticket.handle) ?? ticket)),
    { title: inert(title), placeHolder: 'Open one to check that it still holds', ignoreFocusOut: true },
  );
  if (!chosen) return;
  await vscode.commands.executeCommand('wayfinder.openTicket', { map: map.location, handle: chosen.ticket.handle });
  if (tickets.length > 1) offer('info', `${title}.`, { 'Open Another': () => listRestedOn(map, superseded, tickets) });
}
