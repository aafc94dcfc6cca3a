import { STAMP } from '../format/read/index-line';
import { readMapText } from '../format/read/map-reader';

function linesOf(map: string) {
  const { document } = readMapText(map);
  const plan = document.sections.find(({ name }) => name === 'chartPlan');
  return [
    ...(document.frontMatter?.lines ?? []),
    ...document.lines.toSpliced(plan?.heading.first ?? 0, plan ? plan.to - plan.heading.first : 0),
  ]
    .map(({ number, text }) => ({ number, text: text.replace(STAMP, '').trim() }))
    .filter(({ text }) => text !== '' && !/^\W*(?:(?:last )?updated\W|wayfinder:)/i.test(text));
}

type Lines = ReturnType<typeof linesOf>;

function without(lines: Lines, others: Lines): Lines {
  const left = new Map<string, number>();
  for (const { text } of others) left.set(text, (left.get(text) ?? 0) + 1);
  return lines.filter(({ text }) => (left.set(text, (left.get(text) ?? 0) - 1).get(text) ?? 0) < 0);
}

/** Each line that leaves or joins a map, apart from its date, its plan and our own marks. */
export function describeLineChanges(before: string, after: string): string[] {
  const [old, present] = [linesOf(before), linesOf(after)];
  return [
    ...without(old, present).map(({ number, text }) => ({ number, says: `Remove line ${number}: ${text}` })),
    ...without(present, old).map(({ number, text }) => ({ number, says: `Add line ${number}: ${text}` })),
  ]
    .sort((a, b) => a.number - b.number)
    .map(({ says }) => says);
}
