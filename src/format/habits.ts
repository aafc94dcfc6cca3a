import type { KnownStatus, KnownType } from '../model/ticket';
import { addTo } from '../model/words';
import { readDocument } from './document';
import { styleOf, type FieldStyle, type FieldStyles } from './field-edits';
import { isNobody, readStatus, readType } from './field-values';
import { findTicketFields } from './ticket-fields';
import { DECORATION, saysNothing, type FieldName } from './vocabulary';

export type Layout = 'contract' | 'upstream';

/** How an effort's tickets are written, so that a write looks as if their author had made it. */
export interface Habits {
  /** The fields that its tickets use. */
  fields: FieldStyles;
  /** Fields that most tickets carry even when they are empty. */
  standing: Set<FieldName>;
  statusWords: Partial<Record<KnownStatus, string>>;
  typeWords: Partial<Record<KnownType, string>>;
  /** Some tools forbid a status, and read it from the answer. */
  statesStatus: boolean;
  noBlockers: string;
  nobody: string;
  namesTicketsBy: 'id' | 'file' | 'stem' | 'link';
  questionHeading: string;
  answerHeading: string;
  /** What stands between the id and the title, where headings repeat the id. */
  titleSeparator: string | undefined;
  titleInFrontMatter: boolean;
}

const SAMPLES: Record<Layout, string> = {
  contract:
    '# Title\n\nID: T1\nType: DECISION\nMode: HITL\nStatus: OPEN\nBlocked by: none\nClaim: none\n\n## Question\n\n## Resolution\n',
  upstream: '# Title\n\nType: grilling\nStatus: open\nBlocked by: none\n\n## Question\n\n## Answer\n',
};
const UPSTREAM_TYPES: Record<KnownType, string> = {
  DECISION: 'grilling',
  EVIDENCE: 'research',
  PROTOTYPE: 'prototype',
  PREREQUISITE: 'task',
};
const TRANSLATED: Record<string, Partial<Record<KnownStatus, string>>> = {
  abierto: { RESOLVED: 'cerrado' },
  cerrado: { OPEN: 'abierto' },
  closed: { OUT_OF_SCOPE: 'closed (out of scope)' },
};

/** `layout` only matters for an effort that has no tickets to learn from. */
export function learnHabits(ticketTexts: readonly string[], layout: Layout): Habits {
  const texts = ticketTexts.length > 0 ? ticketTexts : [SAMPLES[layout]];
  const seen = new Map<string, string[]>();
  const note = (habit: string, value: string | undefined) => {
    if (value !== undefined) addTo(seen, habit, value);
  };
  for (const text of texts) noteHabits(text, note);

  const usual = (habit: string) => mostCommon(seen.get(habit) ?? []);
  const inMost = (habit: string) => (seen.get(habit)?.length ?? 0) * 2 >= texts.length;
  const under = (prefix: string) =>
    [...seen.keys()].flatMap((habit) =>
      habit.startsWith(prefix) ? [[habit.slice(prefix.length), usual(habit) ?? ''] as const] : [],
    );
  const fields = Object.fromEntries(under('field:').map(([name, style]) => [name, JSON.parse(style) as FieldStyle]));
  const statusWords = Object.fromEntries(under('status:'));
  const shouts = Object.values(statusWords).some((word) => /^[A-Z_]{4,}$/.test(word));
  return {
    fields,
    standing: new Set(
      Object.keys(fields).filter(
        (name) => inMost(`empty:${name}`) || (name !== 'claim' && inMost(`field:${name}`)),
      ) as FieldName[],
    ),
    statusWords,
    typeWords: Object.fromEntries(under('type:')),
    statesStatus: inMost('field:status'),
    noBlockers: usual('noBlockers') ?? 'none',
    nobody: usual('empty:assignee') ?? '',
    namesTicketsBy: (usual('namesTicketsBy') ?? 'id') as Habits['namesTicketsBy'],
    questionHeading: usual('heading:question') ?? 'Question',
    answerHeading: usual('heading:answer') ?? (shouts ? 'Resolution' : 'Answer'),
    titleSeparator: inMost('titleSeparator') ? usual('titleSeparator') : undefined,
    titleInFrontMatter: inMost('field:title') && !inMost('heading:title'),
  };
}

function noteHabits(text: string, note: (habit: string, value: string | undefined) => void): void {
  const document = readDocument(text);
  const { first } = findTicketFields(document);
  for (const field of Object.values(first)) {
    if (field.lead) note(`field:${field.name}`, JSON.stringify(styleOf(text, field)));
    const written = text.slice(field.valueSpan.start, field.valueSpan.end);
    if ((field.name === 'claim' || field.name === 'assignee') && isNobody(field.value))
      note(`empty:${field.name}`, written);
  }
  if (first.status) {
    const word = statusWordIn(first.status.value);
    const { status } = readStatus(first.status.value);
    const triage = /ready-for|needs-/.test(word);
    if (!triage && readStatus(word).status === status) note(`status:${status}`, word);
  }
  const type = first.type && readType(first.type.value).type;
  if (first.type && type) note(`type:${type}`, first.type.value.split(/\s/, 1)[0]);
  const blockers = (first.blockedBy ?? first.dependsOn)?.value;
  if (blockers !== undefined && (saysNothing(blockers) || /^[—–-]$/.test(blockers))) note('noBlockers', blockers);
  else if (blockers && /\d/.test(blockers)) note('namesTicketsBy', referenceForm(blockers));
  for (const { name, heading } of document.sections) {
    if (name === 'question' || name === 'answer')
      note(`heading:${name}`, /^[^(:—–\d]+/.exec(heading.text)?.[0].replace(/[\s-]+$/, ''));
  }
  note('heading:title', document.title?.text);
  note('titleSeparator', /^[A-Z]{0,4}-?\d+( [—–-] |[:.] )/.exec(document.title?.text ?? '')?.[1]);
}

function referenceForm(blockers: string): Habits['namesTicketsBy'] {
  if (/^\[[^\]]*\]\(/.test(blockers)) return 'link';
  return /^\S+\.md\b/.test(blockers) ? 'file' : /^\w*\d+-[a-z]/.test(blockers) ? 'stem' : 'id';
}

/** The status word with its emoji or emphasis, and without any remark. */
export function statusWordIn(written: string): string {
  const decoration = DECORATION.exec(written)?.[0] ?? '';
  return (
    decoration +
    (written.slice(decoration.length).split(/\s[—–-]\s|\s*[—–(（:,;]|\s(?:by|on)\s|\s\d/, 1)[0] ?? '').trimEnd()
  );
}

function mostCommon(values: readonly string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function statusWord({ statusWords }: Habits, status: KnownStatus): string {
  const used = Object.values(statusWords);
  const known = statusWords[status] ?? used.map((word) => TRANSLATED[word]?.[status]).find(Boolean);
  if (known) return known;
  const example = /[A-Za-z]{2}/.exec(used[0] ?? '')?.[0] ?? '';
  if (/[A-Z]{2}/.test(example)) return status;
  const word = status.toLowerCase().replaceAll('_', '-');
  return /^[A-Z]/.test(example) ? word.charAt(0).toUpperCase() + word.slice(1) : word;
}

export function typeWord({ typeWords }: Habits, type: KnownType): string {
  const [example = ''] = Object.values(typeWords);
  const [, before = '', word = '', after = ''] = /^(`?(?:wayfinder:)?)(.*?)(`?)$/.exec(example) ?? [];
  const ours = /^(?:decision|evidence|prerequisite|PROTOTYPE)$/.test(word) || /^[A-Z]+$/.test(word);
  return (
    typeWords[type] ??
    before + (ours ? (/^[A-Z]/.test(word) ? type : type.toLowerCase()) : UPSTREAM_TYPES[type]) + after
  );
}

export function upstreamTypeWord(type: KnownType): string {
  return UPSTREAM_TYPES[type];
}
