import * as vscode from 'vscode';
import { escapeInline, plainText } from '../../markdown/inline';
import { describeStanding } from '../../model/groups';
import type { Route } from '../../model/route';
import { describeStatus, describeType, type Ticket } from '../../model/ticket';
import { shorten } from '../../model/words';

const LONGEST_PART = 700;

/** A tooltip in which none of the map's text is markup. Each part is a label and its Markdown. */
export function tooltip(
  title: string,
  subtitle: string,
  parts: [label: string, markdown: string][],
): vscode.MarkdownString {
  const paragraphs = [`**${escapeInline(title)}**`, escapeInline(subtitle)];
  for (const [label, markdown] of parts) {
    const text = shorten(markdown.slice(0, 4000).split('\n').map(plainText).join(' '), LONGEST_PART);
    if (text) paragraphs.push(`${label && `**${label}:** `}${escapeInline(text)}`);
  }
  return new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n'));
}

export function ticketTooltip(route: Route, ticket: Ticket): vscode.MarkdownString {
  const standing = route.isOnFrontier(ticket) || ticket.reason ? '' : describeStanding(route, ticket, Date.now());
  const facts = [
    ticket.id,
    describeType(ticket),
    ticket.mode === 'AFK' && 'unattended',
    describeStatus(ticket),
    standing,
  ];
  return tooltip(ticket.title, facts.filter(Boolean).join(' · '), [
    [ticket.type === 'BUILD' ? 'What to build' : 'Question', ticket.question],
    [ticket.type === 'BUILD' ? 'What was done' : 'Answer', ticket.answer],
    ['Reason', ticket.reason],
  ]);
}
