/** How a spec or a build ticket cites a decision. `trace/` reads citations back. */
import { CONSTRAINTS_LEAD } from '../format/read/cited-names';
import { protect } from '../format/write/protect';
import { paragraphs } from '../format/write/records';
import { withLineFeeds } from '../markdown/editable-text';
import { formatLink, linkPath } from '../markdown/inline';
import { KEEP_NEXT, VERBATIM_MARK } from '../markdown/outline';
import { blockquote, withLinksFrom } from '../markdown/quote';
import { MAP_DECISION_FRAGMENT, type Decision } from '../model/decisions';
import type { Route } from '../model/route';
import type { BuildTicket } from '../model/spec';
import { stateOf, type Citable } from './trace/citables';
import { citationReaderOf } from './trace/citation-reader';
import { liveBuilds, traceDocuments, type TraceFinding } from './trace/trace';

/** The decisions that the ticket cites, as they now stand. One that was superseded gives way to its successor. */
export function decisionsBinding(route: Route, ticket: BuildTicket): Decision[] {
  const cited = citationReaderOf(route).citationsIn(ticket);
  return [...new Set(cited.flatMap((citation) => standingFor(route, citation.cited) ?? []))];
}

/** The decision itself, or the current one that has taken its place. */
export function standingFor(route: Route, cited: Citable): Citable | undefined {
  const { citables } = citationReaderOf(route);
  const chain = new Set([cited]);
  for (const link of chain) {
    if (link.isCurrent) return link;
    const next = link.ticket?.status === 'SUPERSEDED' ? citables.get(link.ticket.successor ?? '') : undefined;
    if (next) chain.add(next);
  }
  return undefined;
}

/** A link from the map's folder, with no stamp. */
export function linkTo({ title, handle, ticket }: Decision): string {
  if (ticket) return formatLink(title, handle);
  // A record's handle is a link's target already.
  const at = handle.indexOf(MAP_DECISION_FRAGMENT);
  if (at < 0) return formatLink(title, handle.includes('://') ? handle : linkPath(handle));
  return `${formatLink(title, handle.slice(0, at)).slice(0, -1)}${handle.slice(at)})`;
}

/** The stamp is the link's title, so the link opens wherever a plain one would. */
export function stamped(link: string, cited: Decision): string {
  return `${link.slice(0, -1).trimEnd()} "cited as ${stateOf(cited)}")`;
}

/** Text that could be read as a ticket's own field or section is marked as somebody's words. */
export function quotation({ ticket }: Decision, markdown: string): string {
  const quoted = blockquote(withLinksFrom(ticket?.handle ?? '', markdown));
  return protect(markdown).startsWith(VERBATIM_MARK) ? [VERBATIM_MARK, KEEP_NEXT, quoted].join('\n') : quoted;
}

/** Paragraphs that cite a decision, and quote its answer and constraints. Their links start from the map's folder. */
export function citeDecision(decision: Decision): string {
  const { answer, constraints } = decision;
  return paragraphs(
    stamped(linkTo(decision), decision),
    answer && quotation(decision, answer),
    constraints && CONSTRAINTS_LEAD,
    constraints && quotation(decision, constraints),
  );
}

/** Stamps each plain link to an answer with that answer as it is now. The links start from the map's folder. */
export function stampCitations(route: Route, markdown: string): string {
  let text = withLineFeeds(markdown);
  const citations = citationReaderOf(route).citationsIn({ handle: route.effort.handle, text });
  for (const { name, cited } of citations.reverse()) {
    if (name?.form !== 'link' || name.stamp || !(cited.isCurrent || cited.ticket?.status === 'RESOLVED')) continue;
    const link = text.slice(name.start, name.end);
    // A title of the author's own stays, and the link then counts as a plain one.
    if (!/["']\s*\)$/.test(link)) text = text.slice(0, name.start) + stamped(link, cited) + text.slice(name.end);
  }
  return text;
}

/**
 * The findings that these texts would have once written. Their links start from the map's folder. Only the parts that
 * are given are checked, and new tickets count together with those that exist. A new ticket's handle is its title.
 */
export function gapsIn(
  route: Route,
  draft: { spec?: string; tickets?: { title: string; text: string }[] },
): TraceFinding[] {
  const spec =
    draft.spec === undefined ? undefined : { handle: route.effort.spec?.handle ?? 'spec.md', text: draft.spec };
  const drafts = (draft.tickets ?? []).map(({ title, text }) => ({
    handle: title.replace(/[/:]/g, ' '),
    id: title,
    text,
  }));
  const titles = new Map(drafts.map(({ handle, id }) => [handle, id]));
  const { findings } = traceDocuments(route, spec, drafts.length > 0 ? [...drafts, ...liveBuilds(route)] : []);
  return findings.map((finding) => ({ ...finding, handle: titles.get(finding.handle) ?? finding.handle }));
}
