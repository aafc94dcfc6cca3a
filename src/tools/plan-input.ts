/** Reads a chart plan, or a list of new tickets, as people and agents really write them. */
import { readType } from '../format/field-values';
import { asItems, asList, asText, type PacketData } from '../format/packets';
import { acceptedDecisionSchema, chartInputSchema, type ChartInput } from '../model/chart-input';
import { InputError } from '../model/errors';
import { draftTicketSchema, type DraftTicket } from '../model/plan';
import { TICKET_TYPES } from '../model/ticket';

export function oneOf<Choice extends string>(choices: readonly Choice[], written: string, what: string): Choice {
  const choice = choices.find((known) => known === written.toUpperCase().replace(/[ -]/g, '_'));
  if (!choice) throw new InputError(`${what} is “${written}”. It must be one of ${choices.join(', ')}.`);
  return choice;
}

const plainKey = (key: string) => key.toLowerCase().replace(/[ _-]/g, '');

/** A misspelt key would otherwise drop a blocker or a decision without a word. Bare text is the value of `main`. */
function fieldsOf(data: unknown, shape: object, what: string, main: string): PacketData {
  if (typeof data !== 'object' || data === null || Array.isArray(data)) return { [main]: data };
  const known = Object.keys(shape);
  const fields: PacketData = {};
  for (const [written, value] of Object.entries(data)) {
    const key = known.find((name) => plainKey(name) === plainKey(written));
    if (key === undefined)
      throw new InputError(`${what} has the key “${written}”, which is none of ${known.join(', ')}.`);
    if (key in fields) throw new InputError(`${what} gives ${key} twice.`);
    fields[key] = value;
  }
  return fields;
}

export function readDraft(data: unknown, what: string): DraftTicket {
  const fields = fieldsOf(data, draftTicketSchema.shape, what, 'title');
  const [type, mode] = [asText(fields.type), asText(fields.mode)];
  return draftTicketSchema.parse({
    title: asText(fields.title),
    question: asText(fields.question),
    type: type ? (readType(type).type ?? oneOf(TICKET_TYPES, type, `${what}’s type`)) : undefined,
    ...(mode && { mode: oneOf(['HITL', 'AFK'], mode, `${what}’s mode`) }),
    blockers: asList(fields.blockers),
  });
}

export function readDrafts(data: unknown): DraftTicket[] {
  return asItems(data).map((item, at) => readDraft(item, `Ticket ${at + 1}`));
}

function readDecision(data: unknown, at: number) {
  const fields = fieldsOf(data, acceptedDecisionSchema.shape, `Decision ${at + 1}`, 'value');
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, asText(value)]));
}

export function readPlan(data: PacketData): ChartInput {
  const fields = fieldsOf(data, chartInputSchema.shape, 'The plan', 'name');
  return chartInputSchema.parse({
    name: asText(fields.name),
    destination: asText(fields.destination),
    acceptor: asText(fields.acceptor),
    notes: asText(fields.notes),
    scope: asList(fields.scope),
    acceptance: asList(fields.acceptance),
    fog: asList(fields.fog),
    // Here "none" is a statement, and the exit gate asks for one.
    outOfScope: [fields.outOfScope].flat().map(asText).filter(Boolean),
    decisions: asItems(fields.decisions).map(readDecision),
    tickets: readDrafts(fields.tickets),
  });
}
