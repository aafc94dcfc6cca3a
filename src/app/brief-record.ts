/** What stands behind one answer, as the brief gives it. */
import { parseYaml } from '../format/packets/yaml';
import { escapeInline } from '../markdown/inline';
import { blockquote, withLinksFrom } from '../markdown/quote';
import { bylineOf, commentsAfterAnswer, describeSource } from '../model/discussion';
import { rationaleOf, type Ticket } from '../model/ticket';

const PACKET = /^(`{3,})yaml\n(schema: wayfinder-(?:evidence|prototype)-v1\n[^]*?)\n\1$/m;
/** The parts that Wayfinder labels in a rationale. */
const OWN_LABEL = /^\*\*(Evidence and assumptions|Rejected alternatives|Record)\*\*\n\n/m;
/** A packet's other fields are bookkeeping, or repeat the question, the answer and the constraints. */
const PACKET_LABELS = {
  rationale: 'Rationale',
  human_reaction: 'Reaction to the prototype',
  rejected_alternatives: 'Rejected alternatives',
  confidence: 'Confidence',
  contradictions_or_limitations: 'Limits',
  primary_source_handles: 'Primary sources',
  secondary_source_handles: 'Secondary sources',
  freshness_checked_at: 'Checked on',
  artifact_handle: 'Artifact',
  run_command_or_url: 'How to run it',
  prototype_evidence_handles: 'Evidence',
  durable_context_handles: 'Durable context',
};

/** A label of ours, and somebody's words below it. Nothing, if there are none. */
export function labelled(label: string, text: string, from = ''): string {
  return text === '' ? '' : `**${label}**\n\n${blockquote(withLinksFrom(from, text))}\n\n`;
}

/** `gist` is the map's line about it, which is all there is of an answer that was never written down. */
export function recordOf(ticket: Ticket, answerLabel: string, gist = ''): string {
  const part = (label: string, text: string) => labelled(label, text, ticket.handle);
  const isUnsure = ticket.answer === '' || ticket.answerSource?.doubt !== undefined;
  const caution = isUnsure ? describeSource(ticket) : '';
  let record = part('Question', ticket.question) + part(answerLabel, ticket.answer);
  if (caution) record += `${escapeInline(caution)}\n\n`;
  if (ticket.answer === '') record += labelled('The map says', gist);
  for (const comment of commentsAfterAnswer(ticket)) {
    const byline = escapeInline(bylineOf(comment));
    record += part(`Said after the answer${byline && ` (${byline})`}, which it may correct`, comment.text);
  }
  record += part('Constraints', ticket.constraints);

  const rationale = rationaleOf(ticket);
  const [block = '', , yaml] = (rationale.includes('schema: wayfinder-') && PACKET.exec(rationale)) || [];
  const packet = yaml === undefined ? undefined : readPacket(yaml);
  for (const [key, label] of packet ? Object.entries(PACKET_LABELS) : [])
    record += part(label, textOfField(packet?.[key]));
  const [prose = '', ...parts] = (packet ? rationale.replace(block, '') : rationale).split(OWN_LABEL);
  record += part(packet ? 'Record' : 'Rationale', prose.trim());
  for (let at = 0; at < parts.length; at += 2) record += part(parts[at] ?? '', parts[at + 1]?.trim() ?? '');
  return record + part('The ticket also says', ticket.otherText ?? '');
}

/** One that was damaged by hand stays in the rationale, as it is. */
function readPacket(yaml: string): Record<string, unknown> | undefined {
  try {
    return parseYaml(yaml) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

function textOfField(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => `- ${textOfField(item).replaceAll('\n', '\n  ')}`).join('\n');
  return typeof value === 'string' ? value.trim() : value ? JSON.stringify(value) : '';
}
