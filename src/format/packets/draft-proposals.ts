/** Reads the spec, or the build tickets, that an agent hands in. */
import { withLineFeeds } from '../../markdown/editable-text';
import { InputError } from '../../model/errors';
import { LONGEST_TITLE } from '../../model/plan';
import { proposedBuildSchema, type ProposedBuild, type ProposedDraft } from '../../model/spec-draft';
import type { Stage } from '../../model/stages';
import { oneLine, titleKey } from '../../model/words';
import { requireStorable } from '../write/protect';
import { isMapping, PacketFields } from './packet-fields';
import { findPacket, type PacketForm } from './packets';
import { isJson } from './strict-yaml';

const SPEC_FORM: PacketForm = {
  name: 'spec',
  keys: ['title', 'body'],
  marks: ['title', 'body'],
  fits: (data) => 'title' in data || 'body' in data,
};
const TICKETS_FORM: PacketForm = {
  name: '`tickets:`',
  keys: ['tickets'],
  marks: ['tickets'],
  fits: (data) => 'tickets' in data,
};

function underHeading(markdown: string): { title: string; body: string } | undefined {
  const text = withLineFeeds(markdown).trimStart();
  const [heading, title] = /^# +(.*)/.exec(text) ?? [];
  return heading && title ? { title, body: text.slice(heading.length).trim() } : undefined;
}

function readSpec(given: unknown): { title: string; body: string } {
  // In YAML, a first line like a heading is a comment.
  const isMarkdown = typeof given === 'string' && !/^(?:\s*#.*\n)+\s*(?:title|body):/.test(given.slice(0, 2000));
  const packet = (isMarkdown ? underHeading(given) : undefined) ?? given;
  const fields = new PacketFields(findPacket(packet, SPEC_FORM), SPEC_FORM.keys, 'The spec');
  const [title, written] = [oneLine(fields.text('title')), fields.text('body')];
  if (title === '') throw new InputError('The spec needs a title.');
  if (title.length > LONGEST_TITLE) throw new InputError(`A title has at most ${LONGEST_TITLE} characters.`);
  const headed = underHeading(written);
  const body = headed && titleKey(headed.title) === titleKey(title) ? headed.body : written;
  if (body === '') throw new InputError('The spec needs a body.');
  return { title, body };
}

function readBuild(given: unknown, at: number): ProposedBuild {
  const [what, keys] = [`Ticket ${at + 1}`, Object.keys(proposedBuildSchema.shape)];
  if (!isMapping(given)) throw new InputError(`${what} must be an object with the keys ${keys.join(', ')}.`);
  const fields = new PacketFields(given, keys, what);
  const ticket = {
    title: oneLine(fields.text('title')),
    what_to_build: fields.text('what_to_build'),
    // Each is written with a box of its own.
    criteria: [...new Set(fields.list('criteria').map((text) => oneLine(text).replace(/^(?:[-*] )?\[ \] /, '')))],
    blockers: fields.list('blockers'),
    decisions: fields.list('decisions'),
  };
  const named = ticket.title === '' ? what : `“${ticket.title}”`;
  if (ticket.what_to_build === '') throw new InputError(`${named} needs what_to_build.`);
  if (ticket.criteria.length === 0) throw new InputError(`${named} needs at least one of criteria.`);
  return ticket;
}

/** Some MCP clients send a list as its JSON text. */
function readBuilds(given: unknown): ProposedBuild[] {
  const isListText = typeof given === 'string' && given.trimStart().startsWith('[') && isJson(given);
  const packet = isListText ? `{"tickets": ${given}}` : Array.isArray(given) ? { tickets: given } : given;
  const items = new PacketFields(findPacket(packet, TICKETS_FORM), TICKETS_FORM.keys, 'The packet').items('tickets');
  if (items.length === 0) throw new InputError('Give at least one ticket.');
  return items.map(readBuild);
}

export function readProposedDraft(stage: Stage, given: unknown): ProposedDraft {
  const proposed = stage === 'spec' ? { stage, spec: readSpec(given) } : { stage, tickets: readBuilds(given) };
  requireStorable(proposed);
  return proposed;
}
