import { findTime } from '../format/read/field-values';
import { asText, isMapping, keyAmong, PacketFields } from '../format/packets/packet-fields';
import { findPacket, type PacketForm } from '../format/packets/packets';
import { bullets, paragraphs } from '../format/write/records';
import { acceptedDecisionSchema, chartInputSchema, type AcceptedDecision, type ChartInput } from '../model/chart-input';
import { InputError } from '../model/errors';
import { shorten } from '../model/words';
import { looksLikeHandle } from '../system/handles';

export type RouteReading = { input: ChartInput } | { outcome: 'DIRECT_SPEC' | 'BLOCKED'; message: string };

const SCHEMA = 'grill-route-v1';
const KEYS = [
  'schema',
  'route',
  'destination',
  'accepted_decision_handles',
  'constraints',
  'negative_requirements',
  'evidence_handles',
  'suspected_fog',
  'out_of_scope',
  'persistence',
];
/** The protocol says that a BLOCKED route names its blocker, but not under which key. */
const BLOCKER_KEYS = ['blocker', 'blockers', 'reason'];
/** The protocol gives a decision no form, so each of its fields goes by several names. */
const DECISION_KEYS: Record<keyof AcceptedDecision, string[]> = {
  title: ['title', 'question'],
  value: ['value', 'accepted_value', 'accepted', 'decision', 'accepted_decision', 'answer'],
  time: ['timestamp', 'accepted_at', 'time', 'at', 'date'],
  owner: ['owner', 'human_owner'],
  rationale: ['rationale'],
  constraints: ['constraints', 'negative_requirements'],
  handle: ['handle'],
};

export const ROUTE_FORM: PacketForm = {
  name: SCHEMA,
  keys: KEYS,
  marks: ['schema', 'route'],
  fits: (data) => data.schema === SCHEMA || (!data.schema && 'route' in data && 'destination' in data),
};

/** Reads a `grill-route-v1` packet, as text or as an object. Only the WAYFINDER route gives anything to chart. */
export function readRoutePacket(given: unknown): RouteReading {
  const data = findPacket(given, ROUTE_FORM);
  if (!ROUTE_FORM.fits(data)) throw new InputError(`That text holds no ${SCHEMA} packet. One has “schema: ${SCHEMA}”.`);
  const written = asText(data.route, 'The packet’s route');
  const route = written.toUpperCase().replace(/[ -]/g, '_');
  const packet = new PacketFields(data, route === 'BLOCKED' ? [...KEYS, ...BLOCKER_KEYS] : KEYS, 'The packet');
  if (route === 'DIRECT_SPEC') {
    return {
      outcome: route,
      message:
        'The packet’s route is DIRECT_SPEC: nothing is unclear enough to need a map, so none was made. Go straight to the specification.',
    };
  }
  if (route === 'BLOCKED') {
    const blocker =
      BLOCKER_KEYS.flatMap((key) => packet.list(key)).join('; ') || packet.list('suspected_fog').join('; ');
    return {
      outcome: route,
      message: `The packet’s route is BLOCKED, so no map was made. ${blocker ? `It names: ${blocker}` : 'It names no blocker.'}`,
    };
  }
  if (route !== 'WAYFINDER')
    throw new InputError(`The packet’s route is “${written}”. It must be DIRECT_SPEC, WAYFINDER or BLOCKED.`);

  const listed = (label: string, key: string) =>
    packet.list(key).length > 0 && `${label}:\n\n${bullets(packet.list(key))}`;
  const limits = paragraphs(listed('Constraints', 'constraints'), listed('Must not', 'negative_requirements'));
  const isPending = packet.text('persistence').toLowerCase() === 'pending';
  const input = chartInputSchema.parse({
    name: shorten(packet.text('destination'), 50).replace(/[.…]$/, ''),
    destination: packet.text('destination'),
    notes: paragraphs(limits, listed('Evidence', 'evidence_handles')),
    decisions: packet.items('accepted_decision_handles').map((entry, at) => {
      const decision = readDecision(entry, `Decision ${at + 1} of the packet`);
      if (!decision.value) return decision;
      const constraints = decision.constraints || limits;
      if (!isPending || !decision.handle) return { ...decision, constraints };
      // The record may not hold the decision yet, so the value gets a ticket that names the record.
      const rationale = paragraphs(decision.rationale, `Its record was still pending: ${decision.handle}`);
      return { ...decision, constraints, rationale, handle: '' };
    }),
    fog: packet.list('suspected_fog'),
    outOfScope: packet.list('out_of_scope'),
  });
  return { input };
}

function readDecision(entry: unknown, what: string): AcceptedDecision {
  const known = Object.values(DECISION_KEYS).flat();
  const [firstKey = '', ...otherKeys] = isMapping(entry) ? Object.keys(entry) : [];
  // “Flour: rye only” is a sentence, though YAML makes a mapping of it.
  if (!isMapping(entry) || (otherKeys.length === 0 && !keyAmong(known, firstKey)))
    return acceptedDecisionSchema.parse(readBareDecision(asText(entry, what)));
  const fields = new PacketFields(entry, known, what);
  const read = Object.entries(DECISION_KEYS).map(([field, keys]) => {
    const texts = keys.map((key) => (field === 'constraints' ? fields.list(key).join('\n') : fields.text(key)));
    return [field, paragraphs(...new Set(texts))];
  });
  return acceptedDecisionSchema.parse(Object.fromEntries(read));
}

/** A handle, or the accepted value with its time before or after it. */
function readBareDecision(text: string): Partial<AcceptedDecision> {
  if (looksLikeHandle(text)) return { handle: text };
  const found = findTime(text);
  if (!found) return { value: text };
  const before = text.slice(0, found.start);
  const after = text.slice(found.end);
  const lead = /(?:\s*[([]|\s+[—–@|-]|[,;])\s*(?:(?:accepted|decided)(?: at| on)?:?\s*)?$/i.exec(
    before.slice(-60),
  )?.[0];
  if (lead !== undefined && /^[)\]]?\.?$/.test(after))
    return { value: before.slice(0, -lead.length), time: found.time };
  if (/^[([]?$/.test(before)) return { value: after.replace(/^[)\]]?\s*[—–:|-]?\s*/, ''), time: found.time };
  // A bare date inside the sentence is part of what was decided, not when.
  return { value: text, time: found.time.length > 10 ? found.time : '' };
}
