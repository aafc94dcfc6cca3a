/** The text of a new spec's issue and of its build tickets, laid out as the upstream skills do. */
import {
  CRITERIA_HEADING,
  DECISIONS_HEADING,
  formatCriteria,
  formatDecisions,
  NO_BLOCKERS,
  WHAT_TO_BUILD_HEADING,
  writeWhatToBuild,
} from '../../format/write/build-ticket';
import { tidy } from '../../format/write/protect';
import { paragraphs } from '../../format/write/records';
import { EditableText } from '../../markdown/editable-text';
import { escapeInline } from '../../markdown/inline';
import { Blocked } from '../../model/errors';
import type { NewBuildTicket, NewSpec } from '../../model/spec';
import { titleKey } from '../../model/words';
import type { NewBuildDraft, PlannedWrite } from '../../app/tracker';
import { formatReference, fullName, type IssueAddress } from './address';
import { READY_LABEL } from './labels';
import { checkLength, markerOf } from './repository-writes';
import { SPEC_MARK } from './spec-signs';
import { stagesOf } from './stages';
import { MOST_CHILDREN, type MapState } from './state';

export function specBody({ body }: NewSpec, map: IssueAddress): string {
  return `${paragraphs(`Part of #${map.number}`, SPEC_MARK, tidy(body))}\n`;
}

/** The blockers are in the body from the start, so the ticket is never free while its dependencies are being added. */
export function buildTicketBody(
  { whatToBuild, criteria, decisions }: Omit<NewBuildTicket, 'blockers'>,
  parent: string,
  blockers: readonly string[],
): string {
  const section = (heading: string, body: string) => body && `## ${heading}\n\n${body}`;
  const text = new EditableText(
    `${paragraphs(
      section('Parent', parent),
      `## ${WHAT_TO_BUILD_HEADING}`,
      section(CRITERIA_HEADING, formatCriteria(criteria)),
      section('Blocked by', blockers.map((blocker) => `- ${blocker}`).join('\n') || NO_BLOCKERS),
      section(DECISIONS_HEADING, formatDecisions(decisions)),
    )}\n`,
  );
  writeWhatToBuild(text, whatToBuild);
  return text.raw;
}

/** Issue numbers are GitHub's to give, so an issue that does not exist yet goes by its title. */
export function previewBuild(state: MapState, spec: NewSpec | undefined, tickets: NewBuildDraft[]): PlannedWrite[] {
  const home = state.map.address;
  const { spec: parent, builds } = stagesOf(state);
  const existing = (title: string) => builds.find((issue) => titleKey(issue.title) === titleKey(title));
  const reference = (title: string, issue = existing(title)) =>
    issue ? formatReference(issue.address, home) : `(new issue) ${escapeInline(title)}`;
  const planned = (title: string, text: string): PlannedWrite => {
    checkLength(`${markerOf(title)}\n${text}`, `“${title}”`);
    return { where: `${fullName(home)}, new issue: ${title} [${READY_LABEL}]`, text };
  };
  const count =
    state.children.filter(({ parentId }) => parent && parentId === parent.nodeId).length +
    tickets.filter(({ title }) => !existing(title)).length;
  if (state.features.subIssues && count > MOST_CHILDREN)
    throw new Blocked(`GitHub allows a spec ${MOST_CHILDREN} sub-issues, and this one would have ${count}.`);
  const ofParent = reference(spec?.title ?? '', parent);
  return [
    ...(spec ? [planned(spec.title, specBody(spec, home))] : []),
    ...tickets.map((ticket) => {
      const blockers = ticket.blockers.map((title) => reference(title));
      return planned(ticket.title, buildTicketBody(ticket, ofParent, blockers));
    }),
  ];
}
