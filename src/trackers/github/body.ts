/** What an issue's body says about other issues, and the edits that we make to it. */
import { readDocument } from '../../format/read/document';
import type { Mention } from '../../format/read/mentions';
import { protect } from '../../format/write/protect';
import { readReferences, type References, type TicketNames } from '../../format/read/references';
import { renameSection } from '../../format/write/section-edits';
import { findTicketFields } from '../../format/read/ticket-fields';
import { readTicketText, type TicketText } from '../../format/read/ticket-reader';
import { withLineFeeds, type EditableText } from '../../markdown/editable-text';
import { outline } from '../../markdown/outline';
import { formatReference, issueUrl, parseReference, type IssueAddress, type RepositoryAddress } from './address';

const REFERENCE = String.raw`(?:https?://[^\s/]+/[\w.-]+/[\w.-]+/issues/\d+|(?:[\w.-]+/[\w.-]+)?#\d+)`;
const ANY_REFERENCE = new RegExp(String.raw`(?<![\w./&-])${REFERENCE}\b`, 'g');
const PARENT_LINE = new RegExp(
  String.raw`^[\s>*_-]{0,8}(?:part of|child of|sub-?issue of|parent|map|wayfinder map|父\S{0,4}|所属\S{0,4})[^#\n]{0,80}?(${REFERENCE})`,
  'i',
);
const TASK = new RegExp(String.raw`^\s*[-*+] \[[ xX]\] [*_~]*(?:\[[^\]]{0,300}\]\()?(${REFERENCE})`);
const EXACT_BLOCKERS = new RegExp(
  String.raw`^(?:Blocked by:|\*\*Blocked by:\*\*|\*\*Blocked by\*\*:)[ \t]*(?:none|${REFERENCE}(?:[, \t]+${REFERENCE})*)[ \t]*$`,
  'i',
);
const LONGEST_RANGE = 100;

/** Some tools post text whose line breaks are a literal backslash and n. */
export function withRealLines(text: string): string {
  return /[\r\n]/.test(text) ? withLineFeeds(text) : text.replaceAll('\\n', '\n');
}

function referencesOnLines(body: string, pattern: RegExp, home: RepositoryAddress): IssueAddress[] {
  return outline(withRealLines(body)).lines.flatMap(
    ({ kind, text }) => (kind === 'prose' && parseReference(pattern.exec(text)?.[1] ?? '', home)) || [],
  );
}

export function referencesIn(text: string, home: RepositoryAddress): IssueAddress[] {
  return [...text.matchAll(ANY_REFERENCE)].flatMap(([written]) => parseReference(written, home) ?? []);
}

export function parentsNamedIn(body: string, home: RepositoryAddress): IssueAddress[] {
  return referencesOnLines(body, PARENT_LINE, home);
}

export function taskListOf(body: string, home: RepositoryAddress): IssueAddress[] {
  return referencesOnLines(body, TASK, home);
}

export function readBody(body: string): TicketText {
  const text = withRealLines(body);
  // Blanking the parent line keeps it out of the question, and keeps the line numbers.
  const { lines } = outline(text);
  const kept = lines.reduceRight(
    (rest, line) =>
      line.kind === 'prose' && PARENT_LINE.test(line.text) && !/blocked by/i.test(line.text)
        ? rest.slice(0, line.start) + rest.slice(line.end)
        : rest,
    text,
  );
  const read = readTicketText(kept.trim() === '' ? '<!-- -->' : kept);
  // The reader passes over a field that the header already has, but an exact line blocks wherever it stands.
  const later = lines
    .filter((line) => line.kind === 'prose' && EXACT_BLOCKERS.test(line.text))
    .filter(({ number }) => !read.blockers.some(({ line }) => line === number))
    .map((line): Mention => ({ text: line.text.replace(/^[^:]*:\**/, '').trim(), line: line.number, form: 'list' }));
  return { ...read, blockers: [...read.blockers, ...later] };
}

/** Any well-formed reference resolves, to a URL. Whether that issue exists is asked afterwards. */
export function resolveMentions(
  mentions: readonly Mention[],
  home: RepositoryAddress,
  titled: TicketNames['titled'] = () => [],
): References {
  const names: TicketNames = {
    named: (name) => [parseReference(name, home) ?? []].flat().map(issueUrl),
    titled,
    between(from, to) {
      const [first, last] = [parseReference(from, home), parseReference(to, home)];
      const length = first && last ? last.number - first.number + 1 : 0;
      return first && length > 1 && length <= LONGEST_RANGE
        ? Array.from({ length }, (_, at) => issueUrl({ ...first, number: first.number + at }))
        : undefined;
    },
  };
  const found: References = { handles: [], problems: [] };
  for (const mention of mentions) readReferences(mention, names, found);
  return found;
}

/** The body names blockers in a way that a person can follow, but that is not the dispatcher's exact form. */
export function hasLooseBlockers(body: string): boolean {
  const { lines } = outline(withRealLines(body));
  const isLoose = (number: number) => !EXACT_BLOCKERS.test(lines.find((line) => line.number === number)?.text ?? '');
  const looksLikeOne = lines.filter(
    ({ kind, text }) => (kind === 'prose' || kind === 'heading') && /^[\W_]*blocked by\b/i.test(text),
  );
  return [...looksLikeOne.map(({ number }) => number), ...readBody(body).blockers.map(({ line }) => line)].some(
    isLoose,
  );
}

/** Leaves `blockers` as the only ones that the body names. A line with words of its own is kept, marked as former. */
export function writeBlockerLine(text: EditableText, blockers: readonly IssueAddress[], home: RepositoryAddress): void {
  const formerly = (name: string) => `Formerly ${name.charAt(0).toLowerCase()}${name.slice(1)}`;
  // Taking the header's field away lets a later one count, so this goes on until none is left.
  for (let round = 0; round < 50; round++) {
    const document = readDocument(text.text);
    const field = findTicketFields(document).all.findLast(
      ({ name }) => name === 'blockedBy' || name === 'dependsOn' || name === 'needs',
    );
    const section = document.sections.findLast(({ name }) => name === 'blockedBy' || name === 'dependencies');
    const key = field ? text.text.indexOf(field.lead, field.start) + Math.max(field.lead.search(/[^\s*_>+|-]/), 0) : 0;
    if (field && EXACT_BLOCKERS.test(text.text.slice(field.start, field.end))) text.removeLines(field);
    else if (field) text.replace({ start: key, end: key + 1 }, formerly(text.text.charAt(key)));
    else if (section) renameSection(text, section, formerly(section.heading.text));
    else break;
  }
  if (blockers.length === 0) return;
  const parent = outline(text.text).lines.find(({ kind, text: line }) => kind === 'prose' && PARENT_LINE.test(line));
  if (parent && parent.number <= 2) text.insert(parent.end, `\n${blockerLine(blockers, home)}`);
  else text.insertBlock(0, blockerLine(blockers, home));
}

function blockerLine(blockers: readonly IssueAddress[], home: RepositoryAddress): string {
  return `Blocked by: ${blockers.map((blocker) => formatReference(blocker, home)).join(', ')}`;
}

/** The blockers are in the body from the start, so the ticket is never free while its dependencies are being added. */
export function newTicketBody(
  ticket: { question: string; isReadinessGate?: boolean },
  map: IssueAddress,
  blockers: readonly IssueAddress[],
): string {
  const header = [
    `Part of #${map.number}`,
    blockers.length > 0 && blockerLine(blockers, map),
    ticket.isReadinessGate && 'Gate: readiness',
  ];
  return `${header.filter(Boolean).join('\n')}\n\n## Question\n\n${protect(ticket.question, 2)}\n`;
}
