/** Finds the places where a ticket names other tickets. */
import { splitBlocks } from '../../markdown/blocks';
import { linesOf, type Document, type Section } from './document';
import { isNobody, readStatus } from './field-values';
import type { Field } from './fields';
import { itemOf } from './list-text';
import type { TicketFields } from './ticket-fields';

/** Text that names other tickets. Only the whole effort can say which. */
export interface Mention {
  text: string;
  line: number;
  /** `leading`: a ticket, then a comment. `optional`: the same, and it may name no ticket at all. */
  form: 'list' | 'leading' | 'optional';
}

const LINE_THAT_STARTS_AN_ITEM = /\n(?=#?[A-Z]{0,3}-?\d|\[)/g;
const WAITS_FOR = /\b(?:blocked (?:by|on)|waiting (?:on|for))\b:?(.*)/is;
const JUST_BLOCKED = /\bblocked\W{0,4}$/i;
const NO_LONGER_BLOCKED = /\b(?:was|not|longer) blocked/i;
const SUCCESSOR_IN_STATUS = /(?:\b(?:by|of|por|see)\b:?|→|->)(.*)/is;
/** The bracket that closes a remark which opened before the text was cut from it. */
const STRAY_CLOSING_BRACKET = /^([^(]*(?:\([^()]*\)[^()]*)?)\)$/;

export function mentionsOf(fields: Field[], name: Field['name']): Mention[] {
  const mentions: Mention[] = [];
  for (const field of fields) if (field.name === name) addField(field, 'list', mentions);
  return mentions;
}

export function findBlockers(document: Document, { all, first }: TicketFields): Mention[] {
  const mentions: Mention[] = [];
  let stated = false;
  for (const field of all.filter(namesBlockers)) {
    if (field.name === 'needs') {
      addField(field, 'optional', mentions);
      continue;
    }
    addField(field, 'list', mentions);
    stated ||= field.value !== '' || field.items !== undefined;
  }
  for (const section of document.sections) {
    if (section.name === 'blockedBy') addSection(document, section, stated, mentions);
    else if (section.name === 'dependencies') addSection(document, section, true, mentions);
  }
  if (first.status && first.status.value.length > 10) addStatusRemark(first.status, stated, mentions);
  return mentions;
}

function namesBlockers({ name }: Field): boolean {
  return name === 'blockedBy' || name === 'dependsOn' || name === 'needs';
}

/** The `Superseded by` field, when it replaces the whole ticket. */
export function supersededBy({ first: { supersededBy: field } }: TicketFields): Field | undefined {
  return field && !isNobody(field.value) && !/\b(?:partly|partial|partially|in part)\b(?!-)/i.test(field.value)
    ? field
    : undefined;
}

export function findSuccessor(fields: TicketFields): Mention | undefined {
  const own = supersededBy(fields);
  const field = own ?? fields.first.status;
  const text = own?.value ?? SUCCESSOR_IN_STATUS.exec(field?.value ?? '')?.[1];
  if (!field || text === undefined) return undefined;
  return { text: text.replace(STRAY_CLOSING_BRACKET, '$1'), line: field.line, form: 'leading' };
}

function addField({ items, value, line }: Field, form: Mention['form'], into: Mention[]): void {
  if (!items) into.push({ text: value, line, form });
  else for (const text of items) into.push({ text, line, form });
}

/** The bullets are the blockers, or else the first paragraph is. The rest is comment. */
function addSection(document: Document, section: Section, isComment: boolean, into: Mention[]): void {
  const blocks = splitBlocks(linesOf(document, section));
  const hasBullets = blocks.some((block) => block.marker);
  for (const block of blocks) {
    const { marker, line } = block;
    const counts = !isComment && (hasBullets ? marker !== '' : block === blocks[0]);
    const text = marker ? itemOf(marker, block.text) : block.text.replace(LINE_THAT_STARTS_AN_ITEM, '; ');
    into.push({ text, line, form: !counts ? 'optional' : hasBullets ? 'leading' : 'list' });
  }
}

/** "Status: open (blocked by 02)". It must be readable when nothing else would keep the ticket off the frontier. */
function addStatusRemark({ value, line }: Field, stated: boolean, into: Mention[]): void {
  if (NO_LONGER_BLOCKED.test(value)) return;
  const isOnlySign = !stated && readStatus(value).status === 'OPEN';
  const [remark, named] = WAITS_FOR.exec(value) ?? [];
  if (remark !== undefined && named !== undefined) {
    const form = isOnlySign && /^blocked/i.test(remark) ? 'list' : 'optional';
    into.push({ text: named.replace(/^([^(]*)\)/, '$1'), line, form });
  } else if (isOnlySign && into.length === 0 && JUST_BLOCKED.test(value)) {
    into.push({ text: value, line, form: 'list' });
  }
}
