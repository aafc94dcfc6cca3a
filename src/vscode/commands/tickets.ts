import * as vscode from 'vscode';
import type { App } from '../app';
import { showTicket } from '../panels/ticket-panel';
import { chooseMap, chooseTicket, type Target } from '../target';

async function show(app: App, target: Target, prompt: string) {
  const map = await chooseMap(app.maps, target);
  const { effort } = map.assessment;
  if (effort.foreign.some(({ handle }) => handle === target.handle)) {
    await vscode.commands.executeCommand('wayfinder.openSource', target);
    return undefined;
  }
  const ticket = await chooseTicket(map, target, { prompt, none: 'This map has no tickets yet.', fits: () => true });
  return showTicket(app, map.location, ticket.handle);
}

export async function openTicket(app: App, target: Target): Promise<void> {
  await show(app, target, 'Open which ticket?');
}

export async function editTicket(app: App, target: Target): Promise<void> {
  (await show(app, target, 'Edit which ticket?'))?.startEditing();
}
