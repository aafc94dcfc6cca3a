import * as vscode from 'vscode';
import type { OnMap } from '../app';
import { showTicket } from '../panels/ticket-panel';
import { chooseTicket } from '../target';

async function show({ app, map, target }: OnMap, prompt: string) {
  if (map.assessment.effort.foreign.some(({ handle }) => handle === target.handle)) {
    await vscode.commands.executeCommand('wayfinder.openSource', target);
    return undefined;
  }
  const ticket = await chooseTicket(map, target, { prompt, none: 'This map has no tickets yet.', fits: () => true });
  return showTicket(app, map.location, ticket.handle);
}

export async function openTicket(about: OnMap): Promise<void> {
  await show(about, 'Open which ticket?');
}

export async function editTicket(about: OnMap): Promise<void> {
  (await show(about, 'Edit which ticket?'))?.startEditing();
}
