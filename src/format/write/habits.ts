import type { Span } from '../../markdown/outline';
import type { KnownStatus, KnownType } from '../../model/ticket';
import { addTo } from '../../model/words';
import { readDocument, type Document } from '../read/document';
import { styleOf, type FieldStyle, type FieldStyles } from './field-edits';
import { isNobody, readStatus, readType } from '../read/field-values';
import { findTicketFields, type TicketFields } from '../read/ticket-fields';
import { DECORATION, saysNothing, type FieldName } from '../read/vocabulary';
import type { StatedWords } from '../read/tracker-document';

export type Layout = 'contract' | 'upstream';

/** The words of the skills that make build tickets, for those that a folder has not used yet. */
export const BUILD_WORDS: StatedWords = {
  statusWords: { OPEN: 'ready-for-agent', CLAIMED: 'in-progress', RESOLVED: 'done', OUT_OF_SCOPE: 'wontfix' },
  answerHeading: 'Resolution',
};

/** How an effort's tickets are written, so that a write looks as if their author had made it. */
export interface Habits {
  /** The fields that its tickets use. */
  fields: FieldStyles;
  /** Fields that most tickets carry even when they are empty. */
  standing: Set<FieldName>;
  statusWords: Partial<Record<KnownStatus, string>>;
  /** The usual word for open would still be there to learn if one ticket stopped using it. */
  sharesOpenWord: boolean;
  typeWords: Partial<Record<KnownType, string>>;
  typeIn: 'type' | 'labels' | 'comment';
  /** What divides the fields, where they share one line. */
  fieldSeparator: string | undefined;
  /** Where blockers have a section instead of a field. */
  blockersHeading: string | undefined;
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
  /** The habits that the effort will show once one ticket's text has changed. */
  afterEdit(before: string, after: string): Habits;
}

const TYPE_COMMENT = /(?<=<!--\s*wayfinder:)(?!map|key|last-id|\w+-(?:on|by) )[a-z-]+/;
const SAMPLES: Record<Layout | 'build', string> = {
  build: '# 01 — Title\n\n**Blocked by:** None\n\n**Status:** ready-for-agent\n',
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
/** Words that go together: an effort that uses one of a set is given the others. */
const WORD_SETS: Partial<Record<KnownStatus, string>>[] = [
  { RESOLVED: 'closed', OUT_OF_SCOPE: 'closed (out of scope)' },
  {
    OPEN: 'abierto',
    CLAIMED: 'reclamado',
    RESOLVED: 'cerrado',
    DEFERRED: 'aplazado',
    BLOCKED: 'bloqueado',
    OUT_OF_SCOPE: 'fuera de alcance',
  },
  {
    OPEN: '未解决',
    CLAIMED: '已认领',
    RESOLVED: '已解决',
    DEFERRED: '已推迟',
    BLOCKED: '已阻塞',
    OUT_OF_SCOPE: '范围外',
  },
];

/** A claimed ticket's status notes an open word that nothing else would bring back: `claimed (was needs-triage)`. */
export const FORMER_WORD = / \(was ([^()]+)\)/;

/** `layout` only matters for an effort that has no tickets to learn from, and `stated` for words that none has used. */
export function learnHabits(ticketTexts: readonly string[], layout: Layout | 'build', stated?: StatedWords): Habits {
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
  const statusWords = { ...stated?.statusWords, ...Object.fromEntries(under('status:')) };
  const shouts = Object.values(statusWords).some((word) => /^[A-Z_]{4,}$/.test(word));
  return {
    fields,
    standing: new Set(
      Object.keys(fields).filter(
        (name) => inMost(`empty:${name}`) || (name !== 'claim' && inMost(`field:${name}`)),
      ) as FieldName[],
    ),
    statusWords,
    sharesOpenWord: (seen.get('status:OPEN') ?? []).filter((word) => word === statusWords.OPEN).length > 1,
    typeWords: Object.fromEntries(under('type:')),
    typeIn: (usual('typeIn') ?? 'type') as Habits['typeIn'],
    fieldSeparator: inMost('fieldSeparator') ? usual('fieldSeparator') : undefined,
    blockersHeading: fields.blockedBy ? undefined : usual('heading:blockedBy'),
    statesStatus: inMost('field:status'),
    noBlockers: usual('noBlockers') ?? 'none',
    nobody: usual('empty:assignee') ?? '',
    namesTicketsBy: (usual('namesTicketsBy') ?? 'id') as Habits['namesTicketsBy'],
    questionHeading: usual('heading:question') ?? 'Question',
    answerHeading: usual('heading:answer') ?? stated?.answerHeading ?? (shouts ? 'Resolution' : 'Answer'),
    titleSeparator: inMost('titleSeparator') ? usual('titleSeparator') : undefined,
    titleInFrontMatter: inMost('field:title') && !inMost('heading:title'),
    afterEdit(before, after) {
      const at = texts.indexOf(before);
      return at < 0 ? this : learnHabits(texts.with(at, after), layout, stated);
    },
  };
}

type Note = (habit: string, value: string | undefined) => void;

function noteHabits(text: string, note: Note): void {
  const document = readDocument(text);
  const { first } = findTicketFields(document);
  for (const field of Object.values(first)) {
    if (field.lead) note(`field:${field.name}`, JSON.stringify(styleOf(text, field)));
    const written = text.slice(field.valueSpan.start, field.valueSpan.end);
    if ((field.name === 'claim' || field.name === 'assignee') && isNobody(field.value))
      note(`empty:${field.name}`, written);
  }
  if (first.status) noteStatus(first.status.value, note);
  noteType(document, first, note);
  const blockers = first.blockedBy ?? first.dependsOn;
  if (blockers) noteBlockers(blockers.value, note);
  noteLayout(document, note);
}

function noteStatus(written: string, note: Note): void {
  const { status } = readStatus(written);
  const isTriage = (word: string) => /ready-for|needs-/.test(word);
  const word = statusWordIn(written);
  if (!isTriage(word) && status !== 'UNKNOWN' && readStatus(word).status === status) note(`status:${status}`, word);
  const former = formerWordIn(written);
  if (former && !isTriage(former)) note('status:OPEN', former);
}

function noteType(document: Document, { type: field, labels }: TicketFields['first'], note: Note): void {
  const type = field && readType(field.value).type;
  if (field && type) note(`type:${type}`, field.value.split(/[\s,;]/, 1)[0]);
  if (field) note('typeIn', 'type');
  else if (labels && /wayfinder[:/-]/.test(labels.value)) note('typeIn', 'labels');
  else if (findTypeComment(document)) note('typeIn', 'comment');
}

function noteBlockers(written: string, note: Note): void {
  if (saysNothing(written) || /^[—–-]$/.test(written)) note('noBlockers', written);
  else if (/\d/.test(written)) note('namesTicketsBy', referenceForm(written));
}

function noteLayout({ text, header, sections, title }: Document, note: Note): void {
  for (const { name, heading } of sections) {
    if (name === 'question' || name === 'answer' || name === 'blockedBy')
      note(`heading:${name}`, /^[^(:—–\d]{1,200}/.exec(heading.text)?.[0].replace(/[\s-]+$/, ''));
  }
  note('heading:title', title?.text);
  note('titleSeparator', /^[A-Z]{0,4}-?\d+( [—–-] |[:.] )/.exec(title?.text ?? '')?.[1]);
  const [field] = header;
  if (field?.style === 'shared' && field.lead)
    note('fieldSeparator', /^ [·•|] /.exec(text.slice(field.valueSpan.end, field.end))?.[0]);
}

/** Where the word stands in `<!-- wayfinder:research -->`. */
export function findTypeComment({ lines }: Document): Span | undefined {
  for (const { kind, text, start } of lines) {
    const word = kind === 'code' || kind === 'quoted' ? null : TYPE_COMMENT.exec(text);
    if (word) return { start: start + word.index, end: start + word.index + word[0].length };
  }
  return undefined;
}

export function formerWordIn(written: string): string | undefined {
  const word = FORMER_WORD.exec(written)?.[1];
  return word && readStatus(word).status === 'OPEN' ? word : undefined;
}

function referenceForm(blockers: string): Habits['namesTicketsBy'] {
  if (/^\[[^\]]*\]\(/.test(blockers)) return 'link';
  return /^\S+\.md\b/.test(blockers) ? 'file' : /^\w*\d-[a-z]/.test(blockers) ? 'stem' : 'id';
}

/** The status word with its emoji or emphasis, and without any remark. */
export function statusWordIn(written: string): string {
  const decoration = DECORATION.exec(written)?.[0] ?? '';
  return (
    decoration +
    (
      written
        .slice(decoration.length, decoration.length + 500)
        .split(/\s[—–-]\s|\s*[—–(（:,;]|\s(?:by|on)\s|\s\d/, 1)[0] ?? ''
    ).trimEnd()
  );
}

function mostCommon(values: readonly string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function statusWord({ statusWords }: Pick<Habits, 'statusWords'>, status: KnownStatus): string {
  const used = Object.values(statusWords);
  const known =
    statusWords[status] ??
    WORD_SETS.find((set) => set[status] && Object.values(set).some((word) => used.includes(word)))?.[status];
  if (known) return known;
  const example = /[A-Za-z]{2}/.exec(used[0] ?? '')?.[0] ?? '';
  if (/[A-Z]{2}/.test(example)) return status;
  const word = status.toLowerCase().replaceAll('_', '-');
  return /^[A-Z]/.test(example) ? word.charAt(0).toUpperCase() + word.slice(1) : word;
}

export function typeWord({ typeWords }: Habits, type: KnownType): string {
  // "prototype" is in both vocabularies, so it cannot tell them apart.
  const example = typeWords.DECISION ?? typeWords.EVIDENCE ?? typeWords.PREREQUISITE ?? typeWords.PROTOTYPE ?? '';
  const [, before = '', word = '', after = ''] = /^(`?(?:wayfinder:)?)(.*?)(`?)$/.exec(example) ?? [];
  const ours = /^(?:decision|evidence|prerequisite)$/.test(word) || /^[A-Z]+$/.test(word);
  return (
    typeWords[type] ??
    before + (ours ? (/^[A-Z]/.test(word) ? type : type.toLowerCase()) : UPSTREAM_TYPES[type]) + after
  );
}

export function upstreamTypeWord(type: KnownType): string {
  return UPSTREAM_TYPES[type];
}
