/** The repairs of the trace's findings. Each says what it would add before it is applied. */
import { CITATION_STAMP } from '../../format/read/cited-names';
import { DECISIONS_HEADING } from '../../format/write/build-ticket';
import { paragraphs } from '../../format/write/records';
import { addSection, appendBlock, readForEditing } from '../../format/write/section-edits';
import { EditableText } from '../../markdown/editable-text';
import { escapeInline } from '../../markdown/inline';
import { unquote, withLinksFor, withLinksFrom } from '../../markdown/quote';
import { decisionDigest, type Decision } from '../../model/decisions';
import type { Route } from '../../model/route';
import { citeDecision, linkTo, quotation, stamped, standingFor } from '../citations';
import { citationReaderOf, type Citation, type CitingDocument } from './citation-reader';
import { describeStaleness, liveBuilds, traceOf, type TraceFinding } from './trace';

const SPEC_HEADING = 'Decisions from the map';

export interface FixRequest {
  finding: Pick<TraceFinding, 'code' | 'handle' | 'line' | 'decision' | 'constraint'>;
  /** The handle of the build ticket that is to carry a decision. */
  into?: string;
  /** Where nothing is cited, the handles of the decisions to cite. By default, all that are missing. */
  decisions?: string[];
  /** For a stale citation: the text around it is right as it stands. */
  stillAgrees?: boolean;
}

export interface Edits {
  adds: string[];
  removes: string[];
  /** Citations that cannot hold a stamp, and are now to count as written for the decision's present state. */
  checked: Citation[];
}

export interface TraceFix {
  title: string;
  document: CitingDocument;
  /** It finds its places in the text that it is given, which may be newer than `document`. */
  edit(text: EditableText): Edits;
}

export function needsTicket({ code }: FixRequest['finding']): boolean {
  return code === 'decision-not-built' || code === 'tickets-cite-nothing';
}

export function fixTitle({ finding, stillAgrees }: FixRequest): string {
  if (stillAgrees) return 'Record that the text is still right';
  return {
    'decision-not-in-spec': 'Cite it in the spec',
    'constraint-not-in-spec': 'Quote it in the spec',
    'spec-cites-nothing': 'Cite every decision in the spec',
    'decision-not-built': 'Cite it in a build ticket',
    'tickets-cite-nothing': 'Cite decisions in a build ticket',
    'cites-stale-decision': 'Bring the citation up to date',
  }[finding.code];
}

/** Nothing, if the finding is no longer there, or no build ticket is named where one is needed. */
export function traceFixFor(route: Route, request: FixRequest): TraceFix | undefined {
  const { finding, into, decisions: chosen, stillAgrees = false } = request;
  const trace = traceOf(route);
  const keys = ['code', 'handle', 'line', 'decision', 'constraint'] as const;
  if (!trace.findings.some((found) => keys.every((key) => found[key] === finding[key]))) return undefined;
  const { spec } = route.effort;
  const isStale = finding.code === 'cites-stale-decision';
  const handle = needsTicket(finding) ? into : isStale ? finding.handle : spec?.handle;
  const isSpec = handle === spec?.handle && !needsTicket(finding);
  const document = isSpec ? spec : liveBuilds(route).find((build) => build.handle === handle);
  if (!document) return undefined;
  const citationsIn = ({ text }: EditableText) =>
    citationReaderOf(route)
      .citationsIn({ ...document, text })
      .filter(({ cited }) => cited.handle === finding.decision);
  const missing = trace.decisions
    .filter(({ needsNoSpec, needsNoTicket }) => !(isSpec ? needsNoSpec : needsNoTicket))
    .map(({ decision }) => decision)
    .filter((one) =>
      finding.decision === undefined ? (chosen?.includes(one.handle) ?? true) : one.handle === finding.decision,
    );

  const edit = (text: EditableText): Edits => {
    if (isStale) {
      const reader = citationReaderOf(route);
      const stale = citationsIn(text).filter((one) => reader.staleness(one) && (!isSpec || one.line === finding.line));
      return refresh(route, text, stale, stillAgrees);
    }
    const [citation] = finding.constraint === undefined ? [] : citationsIn(text);
    if (citation && finding.constraint !== undefined) return quoteConstraint(text, citation, finding.constraint);
    return cite(text, withLinksFor(document.handle, paragraphs(...missing.map(citeDecision))), isSpec);
  };
  return { title: fixTitle(request), document, edit };
}

/** What a person is shown, and agrees to. */
export function previewOf(fix: TraceFix): string {
  const { adds, removes } = fix.edit(new EditableText(fix.document.text));
  const { handle } = fix.document;
  const shown = (texts: string[]) => texts.join('\n\n').replace(/^<!-- (?:verbatim|prettier-ignore) -->\n/gm, '');
  if (adds.length === 0) return `The words of ${handle} stay as they are. Its citation will count as up to date.`;
  return removes.length === 0
    ? `This is added to ${handle}:\n\n${shown(adds)}`
    : `In ${handle}, this:\n\n${shown(removes)}\n\nbecomes this:\n\n${shown(adds)}`;
}

function cite(text: EditableText, block: string, isSpec: boolean): Edits {
  const heading = isSpec ? SPEC_HEADING : DECISIONS_HEADING;
  const document = readForEditing(text);
  const section = document.sections.find((one) => one.heading.text === heading);
  if (section) appendBlock(text, document, section, block);
  else addSection(text, heading, block, isSpec ? [] : ['answer', 'comments']);
  return { adds: [section ? block : `## ${heading}\n\n${block}`], removes: [], checked: [] };
}

function quoteConstraint(text: EditableText, { cited, document, passage }: Citation, constraint: string): Edits {
  const quoted = paragraphs(`${stamped(linkTo(cited), cited)} also requires this.`, quotation(cited, constraint));
  const block = withLinksFor(document.handle, quoted);
  insertAfter(text, passage.blockEnd, block);
  return { adds: [block], removes: [], checked: [] };
}

/** A comment that keeps a formatter off the passage is closed first. */
function insertAfter(text: EditableText, end: number, block: string): void {
  text.insertBlock(
    end + (/^\s*<!-- prettier-ignore-end -->/.exec(text.text.slice(end, end + 60))?.[0].length ?? 0),
    block,
  );
}

/** A quotation that is just as Wayfinder wrote it is replaced. Anyone's own words stay, with the news below them. */
function refresh(route: Route, text: EditableText, stale: Citation[], stillAgrees: boolean): Edits {
  const edits: Edits = { adds: [], removes: [], checked: stale.filter(({ name }) => !name?.stamp) };
  const steps: { at: number; apply: () => void }[] = [];
  const noted = new Set<number>();
  for (const citation of stale) {
    const { cited, document, name, passage } = citation;
    const standing = standingFor(route, cited);
    if (!stillAgrees && standing && isOwnQuotation(citation)) {
      const block = withLinksFor(document.handle, citeDecision(standing));
      edits.removes.push(text.text.slice(passage.start, passage.end));
      edits.adds.push(block);
      steps.push({
        at: passage.start,
        apply: () => {
          text.replace(passage, block);
        },
      });
      continue;
    }
    if (name?.stamp) {
      const link = stamped(text.text.slice(name.start, name.end).replace(CITATION_STAMP, ''), cited);
      steps.push({
        at: name.start,
        apply: () => {
          text.replace(name, link);
        },
      });
    }
    if (stillAgrees || noted.has(passage.blockEnd)) continue;
    noted.add(passage.blockEnd);
    const note = withLinksFor(document.handle, newsOf(route, citation, standing));
    edits.adds.push(note);
    steps.push({
      at: passage.blockEnd,
      apply: () => {
        insertAfter(text, passage.blockEnd, note);
      },
    });
  }
  for (const { apply } of steps.sort((a, b) => b.at - a.at)) apply();
  return edits;
}

function newsOf(route: Route, citation: Citation, standing: Decision | undefined): string {
  const { cited } = citation;
  const why = citationReaderOf(route).staleness(citation) ?? 'changed';
  const news = `Since the text above was written, “${cited.title}” ${why === 'changed' ? 'has changed' : describeStaleness(route, cited, why)}.`;
  const present = standing ?? (why === 'changed' ? cited : undefined);
  return present
    ? paragraphs(`**${escapeInline(news)}** Where they differ, what follows holds.`, citeDecision(present))
    : `**${escapeInline(news)}** Do not rely on what is said of it above.`;
}

function isOwnQuotation({ cited, document, name, passage }: Citation): boolean {
  if (!name?.stamp || name.start !== passage.start || name.end !== passage.start + passage.text.length) return false;
  const [answer = '', constraints = '', ...more] = passage.quotes.map((quote) =>
    withLinksFor(cited.ticket?.handle ?? '', withLinksFrom(document.handle, unquote(quote))),
  );
  return more.length === 0 && decisionDigest({ answer, constraints }) === name.stamp;
}
