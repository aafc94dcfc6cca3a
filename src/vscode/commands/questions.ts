import { allTickets } from '../../model/effort';
import { InputError } from '../../model/errors';
import { TYPE_ICONS } from '../../model/icons';
import { LONGEST_TITLE, type DraftTicket } from '../../model/plan';
import type { KnownType, Ticket } from '../../model/ticket';
import { inert } from '../inert';
import type { ReadMap } from '../maps';
import { ticketItem } from '../target';
import type { Choice, Interview } from './interview';

/** Questions that several commands ask. */

const KINDS: Choice<KnownType | 'AFK'>[] = [
  { value: 'DECISION', label: `$(${TYPE_ICONS.DECISION}) Decision`, description: 'A person chooses' },
  { value: 'EVIDENCE', label: `$(${TYPE_ICONS.EVIDENCE}) Evidence`, description: 'A fact that an agent can find out' },
  { value: 'PROTOTYPE', label: `$(${TYPE_ICONS.PROTOTYPE}) Prototype`, description: 'Something rough to react to' },
  { value: 'PREREQUISITE', label: `$(${TYPE_ICONS.PREREQUISITE}) Prerequisite`, description: 'Work for a person' },
  { value: 'AFK', label: `$(${TYPE_ICONS.PREREQUISITE}) Unattended prerequisite`, description: 'Work for an agent' },
];

export function ticketChoices(map: ReadMap, fits: (ticket: Ticket) => boolean): Choice[] {
  return allTickets(map.assessment.effort)
    .filter(fits)
    .map((ticket) => {
      const { label, description } = ticketItem(map, ticket);
      return { label, description, value: ticket.handle };
    });
}

export function fogChoices(map: ReadMap): Choice[] {
  return map.assessment.effort.fog.map(({ title, text }) => ({ label: inert(title), description: 'fog', value: text }));
}

export async function askFog(ask: Interview, map: ReadMap, prompt: string): Promise<string> {
  const choices = fogChoices(map);
  const [first] = choices;
  if (!first) throw new InputError('This map has no fog.');
  return choices.length === 1 ? first.value : ask.pick(prompt, choices);
}

export async function askTicket(ask: Interview, possibleBlockers: Choice[], suggested = ''): Promise<DraftTicket> {
  const title = await ask.text('Title of the ticket', { value: suggested, longest: LONGEST_TITLE });
  const question = await ask.text('The question that it answers', {
    optional: true,
    placeholder: 'Leave empty if the title says it all',
  });
  const kind = await ask.pick('What type of ticket is it?', KINDS);
  const blockers =
    possibleBlockers.length > 0
      ? await ask.pickMany('What must finish first? Tick none if it can start now', possibleBlockers)
      : [];
  return { title, question, blockers, ...(kind === 'AFK' ? { type: 'PREREQUISITE', mode: kind } : { type: kind }) };
}

export function canBlock({ isReadinessGate, status, type }: Ticket): boolean {
  return !isReadinessGate && type !== 'BUILD' && status !== 'SUPERSEDED' && status !== 'OUT_OF_SCOPE';
}
