import { InputError } from '../model/errors';
import { CONFIDENCES, outcomeSchema, type Outcome, type Resolution } from '../model/outcome';
import { asList, asText, findPacket, type PacketData } from './packets';

export const PACKET_SCHEMAS = { evidence: 'wayfinder-evidence-v1', prototype: 'wayfinder-prototype-v1' } as const;

const KINDS = outcomeSchema.options.map((option) => option.shape.kind.value);
const CHOICES = [
  'RESOLVED',
  'BLOCKED',
  'RECONCILE_REQUIRED',
  'LOGIC',
  'UI',
  'passed',
  'failed',
  'pending',
  'none',
  'separately-authorized',
  ...CONFIDENCES,
];
const CHOICE_FIELD = /^(?:outcome|branch|confidence|\w+_verification|implementation_authority)$/;
const MAIN_FIELD = {
  decision: 'value',
  evidence: 'finding',
  prototype: 'accepted_decision',
  prerequisite: 'done',
  readiness: 'rationale',
};

export function emptyOutcome(kind: Outcome['kind']): Outcome {
  return outcomeSchema.parse({ kind });
}

/** One of a few fixed words, however it was typed. */
function choiceIn(value: unknown): string {
  return asText(value).normalize('NFKC').toLowerCase().replace(/\.$/, '');
}

/** Any account of side effects is a yes, but only a plain yes gives up waiting for a ticket. */
function readFlag(field: string, value: unknown): boolean | undefined {
  if (/^(?:false|no|n|off|0|none)$/.test(choiceIn(value))) return false;
  return field === 'side_effects' || /^(?:true|yes|y|on|1)$/.test(choiceIn(value)) ? true : undefined;
}

function kindOf(data: PacketData): Outcome['kind'] | undefined {
  const schema = choiceIn(data.schema);
  if (schema === PACKET_SCHEMAS.evidence || (!schema && 'finding' in data)) return 'evidence';
  if (schema === PACKET_SCHEMAS.prototype || (!schema && 'smoke_verification' in data)) return 'prototype';
  return KINDS.find((kind) => kind === choiceIn(data.kind));
}

/** An evidence or prototype packet, or any other outcome written as a mapping with its `kind`. */
export function readOutcome(text: string): Outcome {
  const data = findPacket(text, 'evidence or prototype', (candidate) => kindOf(candidate) !== undefined);
  const kind = kindOf(data) ?? 'decision';
  const filled: PacketData = { kind };
  for (const [field, empty] of Object.entries(emptyOutcome(kind))) {
    if (field === 'kind' || asText(data[field]) === '') continue;
    const value = asText(data[field]);
    if (Array.isArray(empty)) filled[field] = asList(data[field]);
    else if (typeof empty === 'boolean') filled[field] = readFlag(field, value) ?? value;
    else if (CHOICE_FIELD.test(field))
      filled[field] = CHOICES.find((choice) => choice.toLowerCase() === choiceIn(value)) ?? value;
    else filled[field] = field === 'artifact_handle' ? asList(value).join('') : value;
  }
  const parsed = outcomeSchema.safeParse(filled);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = String(issue?.path[0]);
  const choices = issue?.code === 'invalid_value' ? issue.values.filter(Boolean).map(String) : ['true', 'false'];
  throw new InputError(`The packet’s ${field} is “${asText(data[field])}”. It must be one of ${choices.join(', ')}.`);
}

/** A proposal that an agent wrote by hand is prose, which becomes the main field of the ticket's own form. */
export function readProposal(proposal: string, handler: Resolution['kind']): Outcome {
  try {
    return readOutcome(proposal);
  } catch {
    return outcomeSchema.parse({ kind: handler, [MAIN_FIELD[handler]]: proposal });
  }
}
