import * as vscode from 'vscode';
import { allTickets } from '../../model/effort';
import type { App } from '../app';
import { inert } from '../inert';
import { isRead } from '../maps';
import { pick, ticketItem } from '../target';

function everyTicket({ maps }: App) {
  return maps.all.filter(isRead).flatMap((map) =>
    allTickets(map.assessment.effort).map((ticket) => {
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
  const { target } = await pick(everyTicket(app), options);
  await vscode.commands.executeCommand('wayfinder.openTicket', target);
}
