/** What an issue's text shows of its being a spec or a build ticket, and of what it belongs to. */
import { fold, withoutDecoration } from '../../format/read/vocabulary';
import { outline } from '../../markdown/outline';
import { isSameRepository, keyOf, type IssueAddress } from './address';
import { referencesIn, withRealLines } from './body';
import { isTypeLabel } from './labels';
import { isOwnBuildTicket, parentsOf, withoutOwnParent } from './own-lines';
import type { Issue } from './state';

/** Marks a spec of ours, which need not have the usual sections. */
export const SPEC_MARK = '<!-- wayfinder:spec -->';

const SPEC_SECTIONS = [
  'problem statement',
  'solution',
  'user stories',
  'implementation decisions',
  'testing decisions',
];
/** A bug report may well have the first two. */
const FEWEST_SPEC_SECTIONS = 3;
const MAY_BE_SPEC = /user stories|(?:implementation|testing) decisions|wayfinder:spec/i;
const PARENT_SECTION = /^parent(?: (?:issue|spec|prd|map))?$/;
const WHAT_TO_BUILD = /^(?:#{1,4} +|\*\*|__)[*_]*what to build\b/i;

type Written = Pick<Issue, 'body' | 'address'>;
type Labelled = Pick<Issue, 'body' | 'labels' | 'unknown'>;

/** Each line that is no code or quotation, with the name of the section that it is in. */
function linesBySection(body: string): { section: string; text: string; kind: string }[] {
  const { lines, headings } = outline(withRealLines(body));
  const names = new Map(headings.map(({ first, text }) => [first, withoutDecoration(fold(text)).replace(/:$/, '')]));
  let section = '';
  return lines.flatMap(({ kind, text }, at) => {
    section = names.get(at)?.replace(/^\d{1,2}[.)] /, '') ?? section;
    return kind === 'code' || kind === 'quoted' ? [] : { section, text, kind };
  });
}

export function hasSpecText(body: string): boolean {
  if (!MAY_BE_SPEC.test(body) || isOwnBuildTicket(body)) return false;
  const lines = linesBySection(body);
  const sections = SPEC_SECTIONS.filter((name) => lines.some(({ section }) => section === name));
  return sections.length >= FEWEST_SPEC_SECTIONS || lines.some(({ text }) => text === SPEC_MARK);
}

export const asksQuestion = (body: string): boolean =>
  !isOwnBuildTicket(body) && linesBySection(body).some(({ section }) => section === 'question');

export function hasBuildText(body: string): boolean {
  const saysWhatToBuild =
    /what to build/i.test(body) && linesBySection(body).some(({ text }) => WHAT_TO_BUILD.test(text));
  return saysWhatToBuild && !asksQuestion(body) && !hasSpecText(body);
}

export const isTyped = ({ labels }: Labelled): boolean => labels.some(isTypeLabel);
export const mayBeTyped = (issue: Labelled): boolean => isTyped(issue) || issue.unknown?.includes('labels') === true;

export const isSpec = (issue: Labelled): boolean => !mayBeTyped(issue) && hasSpecText(issue.body);

/** A ticket with a type of planning is a build ticket only where a spec holds it and it says what to build. */
export function isBuildIssue(issue: Labelled, isOfSpec: boolean): boolean {
  if (isSpec(issue)) return false;
  if (mayBeTyped(issue)) return isOfSpec && hasBuildText(issue.body);
  return isOfSpec ? !asksQuestion(issue.body) : hasBuildText(issue.body);
}

/** The parents that a `Parent` section or a line names, less our own once the issue has been taken from it. */
export function statedParents({ body, address }: Written, wasDetached = false): IssueAddress[] {
  const inSection = linesBySection(wasDetached ? withoutOwnParent(body) : body)
    .filter(({ section, kind }) => PARENT_SECTION.test(section) && kind === 'prose')
    .flatMap(({ text }) => referencesIn(text, address));
  return [...parentsOf({ body, address }, wasDetached), ...inSection];
}

/** Whether a spec or build ticket belongs to `parent` by its text. A spec that states no parent need only link to it. */
export function namesAsParent(issue: Written, parent: IssueAddress, wasDetached = false): boolean {
  const isParent = (address: IssueAddress) => keyOf(address) === keyOf(parent);
  const stated = statedParents(issue, wasDetached);
  if (stated.some(isParent)) return true;
  const lines = linesBySection(issue.body);
  // Further down, a line such as "Map view, as in #3" is a spec's prose.
  const head = lines.filter(({ section }) => section === '' || PARENT_SECTION.test(section));
  if (
    wasDetached ||
    head.some(({ text }) => referencesIn(text, issue.address).some((one) => stated.map(keyOf).includes(keyOf(one))))
  )
    return false;
  // A spec cannot have come from a map that is newer than it.
  const isLater = !isSameRepository(parent, issue.address) || parent.number < issue.address.number;
  return (
    isLater &&
    hasSpecText(issue.body) &&
    lines.some(({ section, text }) => section !== 'out of scope' && referencesIn(text, issue.address).some(isParent))
  );
}
