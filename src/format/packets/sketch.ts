import { bulletOf, splitBlocks } from '../../markdown/blocks';
import { withLineFeeds } from '../../markdown/editable-text';
import { escapeInline, wholeText, withoutComments } from '../../markdown/inline';
import { chartInputSchema, type ChartInput } from '../../model/chart-input';
import { InputError } from '../../model/errors';
import { LONGEST_TITLE } from '../../model/plan';
import { oneLine, shorten } from '../../model/words';
import { linesOf, readDocument, textOf, type Document, type Section } from '../read/document';
import { protect } from '../write/protect';
import { bullets, paragraphs } from '../write/records';
import { fold, saysNothing } from '../read/vocabulary';

const PARTS = {
  destination: ['Destination', 'Where does this end?'],
  decisions: ['Decisions and constraints', 'One bullet each. Start a constraint with "Constraint:".'],
  fog: ['Unknowns / fog', 'What is too unclear to ask yet?'],
  frontier: ['Current frontier', 'Which questions can be worked now?'],
  outOfScope: ['Out of scope', 'What is left out on purpose?'],
} as const;
type Part = keyof typeof PARTS;
const CONSTRAINT = /^constraint:\s*/i;

/** The LIGHT route: five parts, kept nowhere. */
export function sketchRoute(input: ChartInput): { outcome: 'LIGHT_ROUTE'; text: string } {
  const constraints = input.notes
    .split('\n')
    .flatMap((line) => (line.trim() ? [`Constraint: ${wordsOf(line.replace(/^- /, ''))}`] : []));
  const bodies: Record<Part, string> = {
    destination: protect(input.destination),
    decisions: bullets([...input.decisions.map(({ value, handle }) => value || handle), ...constraints]),
    fog: bullets(input.fog),
    frontier: bullets(input.tickets.map(({ title }) => title)),
    outOfScope: bullets(input.outOfScope),
  };
  const sections = Object.entries(PARTS).map(([part, [heading, hint]]) =>
    paragraphs(`## ${heading}`, bodies[part as Part] || `<!-- ${hint} -->`),
  );
  return {
    outcome: 'LIGHT_ROUTE',
    text: `${paragraphs(`# ${escapeInline(input.name) || 'Route sketch'}`, ...sections)}\n`,
  };
}

/** One line of plain text, in which each link keeps its address. */
const wordsOf = (markdown: string) => wholeText(oneLine(markdown));

/** A bullet or paragraph: its own words, and the Markdown that is nested under it. */
interface Entry {
  words: string;
  nested: string;
}

/** `rest` is what belongs to no entry, such as a sub-heading or a code block. */
function readPart(document: Document, section: Section): { entries: Entry[]; rest: string } {
  const lines = linesOf(document, section);
  const blocks = splitBlocks(lines);
  const entries = blocks.map(({ start, end, marker }) => {
    const written = withoutComments(document.text.slice(start + marker.length, end)).split('\n');
    const below = written.findIndex((line, at) => at > 0 && (bulletOf(line) ?? /^\s*(?:$|```|~~~)/.test(line)));
    const nested = below < 0 ? [] : written.splice(below);
    const indent = new RegExp(`^(?:\t| {0,${marker.length}})`);
    return {
      words: wordsOf(written.join(' ')),
      nested: nested
        .map((line) => line.replace(indent, ''))
        .join('\n')
        .trim(),
    };
  });
  return { entries, rest: textOf(document, section, blocks) };
}

const onOneLine = ({ words, nested }: Entry) => `${words} ${wordsOf(nested)}`.trim();
const asMarkdown = ({ words, nested }: Entry) => paragraphs(words, nested);

/** Whatever has no field of its own in a chart goes into the notes. */
export function readSketch(text: string): ChartInput {
  const document = readDocument(withLineFeeds(text));
  const partOf = ({ heading }: Section) =>
    (Object.keys(PARTS) as Part[]).find((part) => fold(heading.text) === fold(PARTS[part][0]));
  const found = new Set(document.sections.map(partOf));
  if (!found.has('destination') || !found.has('frontier'))
    throw new InputError('This is not a route sketch: it needs the Destination and Current frontier headings.');

  const { title, headerEnd, sections } = document;
  const others = [textOf(document, { from: 0, to: headerEnd }, title ? [title] : [])];
  const destination: string[] = [];
  const listed: Record<Exclude<Part, 'destination'>, Entry[]> = {
    decisions: [],
    fog: [],
    frontier: [],
    outOfScope: [],
  };
  for (const section of sections) {
    const part = partOf(section);
    const label = `**${section.heading.text}**`;
    if (part === undefined) others.push(paragraphs(label, textOf(document, section)));
    else if (part === 'destination') destination.push(textOf(document, section));
    else {
      const { entries, rest } = readPart(document, section);
      // Under Out of scope, "none" is a statement that the exit gate asks for.
      const isEmpty = (words: string) => /^[-—–….\s]*$/.test(words) || (part !== 'outOfScope' && saysNothing(words));
      listed[part].push(...entries.filter((entry) => !isEmpty(onOneLine(entry))));
      if (rest) others.push(paragraphs(label, rest));
    }
  }
  const name = wordsOf(title?.text ?? '');
  const constraints = listed.decisions.filter(({ words }) => CONSTRAINT.test(words));
  return chartInputSchema.parse({
    name: name === 'Route sketch' ? '' : name,
    destination: paragraphs(...destination),
    notes: paragraphs(bullets(constraints.map((entry) => onOneLine(entry).replace(CONSTRAINT, ''))), ...others),
    decisions: listed.decisions
      .filter(({ words }) => !CONSTRAINT.test(words))
      .map((entry) => ({ value: asMarkdown(entry) })),
    tickets: listed.frontier.map((entry) => ({
      title: shorten(entry.words, LONGEST_TITLE),
      question: asMarkdown(entry),
    })),
    fog: listed.fog.map(onOneLine),
    outOfScope: listed.outOfScope.map(onOneLine),
  });
}
