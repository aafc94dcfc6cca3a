/** Reads a chart plan, or a list of new tickets, as people and agents really write them. */
import { fieldsOf, readDraft } from '../../format/packets/draft-packet';
import { PacketFields, type PacketData } from '../../format/packets/packet-fields';
import { findPacket, type PacketForm } from '../../format/packets/packets';
import { isJson } from '../../format/packets/strict-yaml';
import { acceptedDecisionSchema, chartInputSchema, type ChartInput } from '../../model/chart-input';
import type { DraftTicket } from '../../model/plan';
import { readRoutePacket, ROUTE_FORM, type RouteReading } from '../../app/route-packet';

const PLAN_FORM: PacketForm = {
  name: 'chart plan or grill-route-v1',
  keys: [...Object.keys(chartInputSchema.shape), ...ROUTE_FORM.keys],
  marks: ['name', 'destination', 'route'],
  fits: (data) => 'destination' in data || 'name' in data || 'route' in data,
};
const TICKETS_FORM: PacketForm = {
  name: '`tickets:`',
  keys: ['tickets'],
  marks: ['tickets'],
  fits: (data) => 'tickets' in data,
};

function draftsIn(fields: PacketFields): DraftTicket[] {
  return fields.items('tickets').map((item, at) => readDraft(item, `Ticket ${at + 1}`));
}

/** A list of tickets, or a packet that has one under `tickets`. Some MCP clients send a list as its JSON text. */
export function readTickets(given: unknown): DraftTicket[] {
  const isListText = typeof given === 'string' && given.trimStart().startsWith('[') && isJson(given);
  const packet = isListText ? `{"tickets": ${given}}` : Array.isArray(given) ? { tickets: given } : given;
  return draftsIn(new PacketFields(findPacket(packet, TICKETS_FORM), TICKETS_FORM.keys, 'The packet'));
}

function readDecision(data: unknown, at: number) {
  const { shape } = acceptedDecisionSchema;
  const fields = fieldsOf(data, shape, `Decision ${at + 1}`, 'value');
  return Object.fromEntries(Object.keys(shape).map((key) => [key, fields.text(key)]));
}

function readPlan(data: PacketData): ChartInput {
  const fields = fieldsOf(data, chartInputSchema.shape, 'The plan', 'name');
  return chartInputSchema.parse({
    name: fields.text('name'),
    destination: fields.text('destination'),
    acceptor: fields.text('acceptor'),
    notes: fields.items('notes').length === 1 ? fields.list('notes')[0] : fields.text('notes'),
    scope: fields.list('scope'),
    acceptance: fields.list('acceptance'),
    fog: fields.list('fog'),
    // Here "none" is a statement, and the exit gate asks for one.
    outOfScope: fields.list('outOfScope', true),
    decisions: fields.items('decisions').map(readDecision),
    tickets: draftsIn(fields),
  });
}

/** A plan or a route packet, as text or as an object. */
export function readChartInput(given: unknown): RouteReading {
  const data = findPacket(given, PLAN_FORM);
  return 'route' in data ? readRoutePacket(data) : { input: readPlan(data) };
}
