import * as vscode from 'vscode';
import { isFinished } from '../../model/ticket';
import type { App } from '../app';
import { inert } from '../inert';
import { isRead } from '../maps';
import { orCancel, ticketItem } from '../target';

async function everyTicket({ maps }: App) {
  for (const map of maps.all.filter(isRead))
    await map.loadAnswers?.(map.assessment.effort.tickets.filter(isFinished).map(({ handle }) => handle));
  return maps.all.filter(isRead).flatMap((map) =>
    map.assessment.effort.tickets.map((ticket) => {
      const item = ticketItem(map, ticket);
      return {
        ...item,
        description: [item.description, inert(map.assessment.effort.title)].filter(Boolean).join(' · '),
        detail: inert([ticket.answer, ticket.question].filter(Boolean).join(' — ').replace(/\s+/g, ' ')),
        target: { map: map.location, handle: ticket.handle },
      };
    }),
  );
}

export async function goToTicket(app: App): Promise<void> {
  const options = {
    placeHolder: 'Search titles, questions and answers',
    matchOnDescription: true,
    matchOnDetail: true,
  };
  const { target } = await orCancel(vscode.window.showQuickPick(everyTicket(app), options));
  await vscode.commands.executeCommand('wayfinder.openTicket', target);
}
