/** Reads a new ticket as people and agents really write it. */
import { draftTicketSchema } from '../../model/chart-input';
import { InputError } from '../../model/errors';
import type { DraftTicket } from '../../model/plan';
import { TICKET_TYPES } from '../../model/ticket';
import { readType } from '../read/field-values';
import { isMapping, PacketFields } from './packet-fields';

export function oneOf<Choice extends string>(choices: readonly Choice[], written: string, what: string): Choice {
  const choice = choices.find((known) => known === written.toUpperCase().replace(/[ -]/g, '_'));
  if (!choice) throw new InputError(`${what} is “${written}”. It must be one of ${choices.join(', ')}.`);
  return choice;
}

/** Bare text is the value of `main`. */
export function fieldsOf(data: unknown, shape: object, what: string, main: string): PacketFields {
  return new PacketFields(isMapping(data) ? data : { [main]: data }, Object.keys(shape), what);
}

export function readTypeAndMode({ type, mode }: { type?: string; mode?: string }, what: string) {
  return {
    type: type ? (readType(type).type ?? oneOf(TICKET_TYPES, type, `${what}’s type`)) : undefined,
    mode: mode ? oneOf(['HITL', 'AFK'], mode, `${what}’s mode`) : undefined,
  };
}

export function readDraft(data: unknown, what: string): DraftTicket {
  const fields = fieldsOf(data, draftTicketSchema.shape, what, 'title');
  const { type, mode } = readTypeAndMode({ type: fields.text('type'), mode: fields.text('mode') }, what);
  return draftTicketSchema.parse({
    title: fields.text('title'),
    question: fields.text('question'),
    type,
    ...(mode && { mode }),
    blockers: fields.list('blockers'),
  });
}
