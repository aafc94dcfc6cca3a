import { findTime } from '../format/field-values';
import { asItems, asList, asText, findPacket, type PacketData } from '../format/packets';
import { bullets, paragraphs } from '../format/records';
import { acceptedDecisionSchema, chartInputSchema, type AcceptedDecision, type ChartInput } from '../model/chart-input';
import { InputError } from '../model/errors';
import { shorten } from '../model/words';
import { looksLikeHandle } from '../system/handles';

export type RouteReading = { input: ChartInput } | { outcome: 'DIRECT_SPEC' | 'BLOCKED'; message: string };

/** Reads a `grill-route-v1` packet. Only the WAYFINDER route gives anything to chart. */
export function readRoutePacket(text: string): RouteReading {
  const packet = findPacket(
    text,
    'grill-route-v1',
    (data) => data.schema === 'grill-route-v1' || (!data.schema && 'route' in data && 'destination' in data),
  );
  const route = asText(packet.route).toUpperCase().replace(/[ -]/g, '_');
  if (route === 'DIRECT_SPEC') {
    return {
      outcome: route,
      message:
        'The packet’s route is DIRECT_SPEC: nothing is unclear enough to need a map, so none was made. Go straight to the specification.',
    };
  }
  if (route === 'BLOCKED') {
    const blocker =
      asText(packet.blocker ?? packet.blockers ?? packet.reason) || asList(packet.suspected_fog).join('; ');
    return {
      outcome: route,
      message: `The packet’s route is BLOCKED, so no map was made. ${blocker ? `It names: ${blocker}` : 'It names no blocker.'}`,
    };
  }
  if (route !== 'WAYFINDER')
    throw new InputError(
      `The packet’s route is “${asText(packet.route)}”. It must be DIRECT_SPEC, WAYFINDER or BLOCKED.`,
    );

  const listed = (label: string, key: string) =>
    asList(packet[key]).length > 0 && `${label}:\n\n${bullets(asList(packet[key]))}`;
  const limits = paragraphs(listed('Constraints', 'constraints'), listed('Must not', 'negative_requirements'));
  const isPending = asText(packet.persistence).toLowerCase() === 'pending';
  const input = chartInputSchema.parse({
    name: shorten(asText(packet.destination), 50).replace(/[.…]$/, ''),
    destination: asText(packet.destination),
    notes: paragraphs(limits, listed('Evidence', 'evidence_handles')),
    decisions: asItems(packet.accepted_decision_handles).map((entry) => readDecision(entry, limits, isPending)),
    fog: asList(packet.suspected_fog),
    outOfScope: asList(packet.out_of_scope),
  });
  return { input };
}

function readDecision(entry: unknown, limits: string, isPending: boolean): AcceptedDecision {
  const data = typeof entry === 'object' && entry !== null ? (entry as PacketData) : {};
  const pick = (...keys: string[]) => keys.map((key) => asText(data[key])).find(Boolean) ?? '';
  const value = pick('value', 'accepted_value', 'accepted', 'decision', 'accepted_decision', 'answer');
  const handle = pick('handle');
  if (!value && !handle)
    return acceptedDecisionSchema.parse({ constraints: limits, ...readBareDecision(asText(entry)) });
  return {
    title: pick('title', 'question'),
    value,
    time: pick('timestamp', 'accepted_at', 'time', 'at', 'date'),
    owner: pick('owner', 'human_owner'),
    rationale: pick('rationale'),
    constraints: paragraphs(pick('constraints'), pick('negative_requirements')) || limits,
    handle: isPending && value ? '' : handle,
  };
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
