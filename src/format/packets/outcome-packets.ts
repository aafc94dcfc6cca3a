import { PACKET_SCHEMAS } from '../write/records';
import { InputError } from '../../model/errors';
import { CONFIDENCES, outcomeSchema, type Outcome, type Resolution } from '../../model/outcome';
import { readFollowUps } from './follow-up-packet';
import { PacketFields, type PacketData } from './packet-fields';
import { findPacket, type PacketForm } from './packets';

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
const PERSISTENCE = ['confirmed', 'pending'];
const CHOICE_FIELD = /^(?:outcome|branch|confidence|\w+_verification|implementation_authority)$/;
const MAIN_FIELD = {
  decision: 'value',
  evidence: 'finding',
  prototype: 'accepted_decision',
  prerequisite: 'done',
  build: 'done',
  readiness: 'rationale',
};

export function emptyOutcome(kind: Outcome['kind']): Outcome {
  return outcomeSchema.parse({ kind });
}

/** One of a few fixed words, however it was typed. */
function choiceIn(value: unknown): string {
  return typeof value === 'string' ? value.trim().normalize('NFKC').toLowerCase().replace(/\.$/, '') : '';
}

function readFlag(value: string): boolean | undefined {
  if (/^(?:false|no|n|off|0|none)$/.test(choiceIn(value))) return false;
  return /^(?:true|yes|y|on|1)$/.test(choiceIn(value)) ? true : undefined;
}

function kindOf(data: PacketData): Outcome['kind'] | undefined {
  if ('kind' in data) return KINDS.find((kind) => kind === choiceIn(data.kind));
  const schema = choiceIn(data.schema);
  if (schema === PACKET_SCHEMAS.evidence || (!schema && 'finding' in data)) return 'evidence';
  if (schema === PACKET_SCHEMAS.prototype || (!schema && 'smoke_verification' in data)) return 'prototype';
  return undefined;
}

function schemaOf(kind: Outcome['kind']): string | undefined {
  return kind === 'evidence' || kind === 'prototype' ? PACKET_SCHEMAS[kind] : undefined;
}

/** The protocol's packets also state their `persistence`, which Wayfinder sets itself once it has stored them. */
function keysOf(kind: Outcome['kind']): string[] {
  const protocolKeys = schemaOf(kind) ? ['schema', 'persistence'] : [];
  const shape = outcomeSchema.options.find((option) => option.shape.kind.value === kind)?.shape ?? {};
  return [...new Set([...Object.keys(shape), 'ticket_handle', ...protocolKeys])];
}

const resultForm = (): PacketForm => ({
  name: 'evidence or prototype',
  keys: KINDS.flatMap(keysOf),
  marks: ['kind', 'schema', 'finding', 'smoke_verification'],
  fits: (data) => kindOf(data) !== undefined,
});

function notOneOf(field: string, value: unknown, choices: readonly string[]): InputError {
  const given = value === undefined ? 'missing' : `“${typeof value === 'string' ? value : JSON.stringify(value)}”`;
  return new InputError(`The packet’s ${field} is ${given}. It must be one of ${choices.join(', ')}.`);
}

function readField(fields: PacketFields, field: string, empty: unknown): unknown {
  if (Array.isArray(empty)) return fields.list(field);
  if (field === 'artifact_handle') {
    const [handle = '', ...more] = fields.list(field);
    if (more.length > 0) throw new InputError('The packet’s artifact_handle is a list. It must be one handle.');
    return handle;
  }
  const value = fields.text(field);
  if (value === '') return empty;
  if (typeof empty === 'boolean') return readFlag(value) ?? value;
  return (CHOICE_FIELD.test(field) && CHOICES.find((choice) => choice.toLowerCase() === choiceIn(value))) || value;
}

/** An evidence or prototype packet, or any other outcome with its `kind`, as text or as an object. */
export function readOutcome(given: unknown): Outcome & { ticket_handle?: string } {
  const data = findPacket(given, resultForm());
  const kind = kindOf(data);
  if (!kind && 'schema' in data && !('kind' in data))
    throw notOneOf('schema', data.schema, Object.values(PACKET_SCHEMAS));
  if (!kind) throw notOneOf('kind', data.kind, KINDS);
  const fields = new PacketFields(data, keysOf(kind), 'The packet');
  const [schema, persistence, handle] = [
    fields.text('schema'),
    fields.text('persistence'),
    fields.text('ticket_handle'),
  ];
  if (schema && choiceIn(schema) !== schemaOf(kind)) throw notOneOf('schema', schema, [schemaOf(kind) ?? '']);
  if (persistence && !PERSISTENCE.includes(choiceIn(persistence)))
    throw notOneOf('persistence', persistence, PERSISTENCE);
  const filled = Object.entries(emptyOutcome(kind)).map(([field, empty]) => [field, readField(fields, field, empty)]);
  const followUps = readFollowUps(fields);
  const parsed = outcomeSchema.safeParse({
    ...Object.fromEntries(filled),
    kind,
    ...(followUps && { follow_ups: followUps }),
  });
  if (parsed.success) return { ...parsed.data, ...(handle && { ticket_handle: handle }) };
  const [issue] = parsed.error.issues;
  const field = String(issue?.path[0]);
  const choices = issue?.code === 'invalid_value' ? issue.values.filter(Boolean).map(String) : ['true', 'false'];
  throw notOneOf(field, fields.text(field), choices);
}

/** A proposal that an agent wrote by hand is prose, which becomes the main field of the ticket's own form. */
export function readProposal(proposal: string, handler: Resolution['kind']): Outcome {
  try {
    return readOutcome(proposal);
  } catch {
    return outcomeSchema.parse({ kind: handler, [MAIN_FIELD[handler]]: proposal });
  }
}
