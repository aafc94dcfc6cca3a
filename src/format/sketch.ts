import { splitBlocks } from '../markdown/blocks';
import { withLineFeeds } from '../markdown/editable-text';
import { escapeInline, plainText } from '../markdown/inline';
import { chartInputSchema, type ChartInput } from '../model/chart-input';
import { InputError } from '../model/errors';
import { LONGEST_TITLE } from '../model/plan';
import { oneLine, shorten } from '../model/words';
import { linesOf, readDocument, textOf } from './document';
import { protect } from './protect';
import { bullets, paragraphs } from './records';
import { fold, isPlaceholder } from './vocabulary';

const PARTS = {
  destination: ['Destination', 'Where does this end?'],
  decisions: ['Decisions and constraints', 'One bullet each. Start a constraint with "Constraint:".'],
  fog: ['Unknowns / fog', 'What is too unclear to ask yet?'],
  frontier: ['Current frontier', 'Which questions can be worked now?'],
  outOfScope: ['Out of scope', 'What is left out on purpose?'],
} as const;
const CONSTRAINT = /^constraint:\s*/i;

/** The LIGHT route: five parts, kept nowhere. */
export function sketchRoute(input: ChartInput): { outcome: 'LIGHT_ROUTE'; text: string } {
  const constraints = input.notes
    .split('\n')
    .flatMap((line) => (line.trim() ? [`Constraint: ${plainText(line.replace(/^- /, ''))}`] : []));
  const bodies: Record<keyof typeof PARTS, string> = {
    destination: protect(input.destination),
    decisions: bullets([...input.decisions.map(({ value, handle }) => value || handle), ...constraints]),
    fog: bullets(input.fog),
    frontier: bullets(input.tickets.map(({ title }) => title)),
    outOfScope: bullets(input.outOfScope),
  };
  const sections = Object.entries(PARTS).map(([part, [heading, hint]]) =>
    paragraphs(`## ${heading}`, bodies[part as keyof typeof PARTS] || `<!-- ${hint} -->`),
  );
  return {
    outcome: 'LIGHT_ROUTE',
    text: `${paragraphs(`# ${escapeInline(input.name) || 'Route sketch'}`, ...sections)}\n`,
  };
}

export function readSketch(text: string): ChartInput {
  const document = readDocument(withLineFeeds(text));
  const sectionOf = (part: keyof typeof PARTS) =>
    document.sections.find(({ heading }) => fold(heading.text) === fold(PARTS[part][0]));
  const destination = sectionOf('destination');
  if (!destination || !sectionOf('frontier'))
    throw new InputError('This is not a route sketch: it needs the Destination and Current frontier headings.');
  const entries = (part: keyof typeof PARTS) => {
    const section = sectionOf(part);
    const blocks = section ? splitBlocks(linesOf(document, section)) : [];
    return blocks.filter((block) => !isPlaceholder(block.text)).map((block) => plainText(oneLine(block.text)));
  };
  const name = plainText(document.title?.text ?? '');
  const decided = entries('decisions');
  return chartInputSchema.parse({
    name: name === 'Route sketch' ? '' : name,
    destination: textOf(document, destination),
    notes: bullets(decided.filter((entry) => CONSTRAINT.test(entry)).map((entry) => entry.replace(CONSTRAINT, ''))),
    decisions: decided.filter((entry) => !CONSTRAINT.test(entry)).map((value) => ({ value })),
    tickets: entries('frontier').map((question) => ({ title: shorten(question, LONGEST_TITLE), question })),
    fog: entries('fog'),
    outOfScope: entries('outOfScope'),
  });
}
