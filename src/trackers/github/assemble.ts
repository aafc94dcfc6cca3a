import { readMode } from '../../format/read/field-values';
import { readHandoffText } from '../../format/read/handoff-text';
import { indexTickets } from '../../format/read/map-index';
import { readMapText, withoutMapPrefix } from '../../format/read/map-reader';
import { unreadableTicket } from '../../format/read/ticket-reader';
import { plainText } from '../../markdown/inline';
import type { Effort } from '../../model/effort';
import type { Problem } from '../../model/problem';
import { isFinished, isHumanChoice, modeOf, type Ticket, type TrackerFacts } from '../../model/ticket';
import { plural, titleKey } from '../../model/words';
import {
  formatReference,
  fullName,
  isSameRepository,
  issueUrl,
  keyOf,
  parseIssueUrl,
  parseReference,
  type IssueAddress,
} from './address';
import { hasLooseBlockers, readBody, resolveMentions, withRealLines } from './body';
import { handoffIn, readThread } from './comments';
import { isMapLabel, isModeLabel, statusOfIssue, typeOfLabels } from './labels';
import {
  isNearLimit,
  isTrusted,
  LONGEST_BODY,
  MOST_CHILDREN,
  outsideIssues,
  trustedComments,
  type Issue,
  type MapState,
} from './state';

/** Makes an effort of what was read from GitHub. */
export function effortFrom(state: MapState): Effort {
  const { map, children } = state;
  const issues = new IssueIndex(state);
  const tickets = children.map((issue) => toTicket(state, issue, issues));
  if (state.missingChildren > 0) tickets.push(missingTickets(state));
  const outside = new Set(
    outsideIssues(state).filter((issue) => !children.some(({ nodeId }) => nodeId === issue.nodeId)),
  );
  const foreign = [...outside].map((issue) => ({ ...toTicket(state, issue, issues), blockedBy: [], problems: [] }));

  const text = readMapText(withRealLines(map.body));
  const byHandle = new Map(tickets.map((ticket) => [ticket.handle, ticket]));
  // After a rename, the map's old links still have the right number and title.
  const renamed = (name: string) => {
    const link = text.links.find(({ target }) => target === name);
    const number = parseIssueUrl(name)?.number;
    return tickets.find(
      ({ handle, title }) =>
        link && parseIssueUrl(handle)?.number === number && titleKey(title) === titleKey(plainText(link.text)),
    );
  };
  const find = (name: string) =>
    byHandle.get(issues.handleOf(parseReference(name, map.address)) ?? '') ?? renamed(name);
  const handoff = handoffIn(trustedComments(state, map));
  return {
    ...text.about,
    ...indexTickets(text, tickets, find),
    backend: 'github',
    hasAccounts: true,
    isClosed: !map.open,
    handle: issueUrl(map.address),
    title: withoutMapPrefix(map.title) || map.title,
    chartPlan: isTrusted(state, map) ? text.about.chartPlan : undefined,
    handoff: handoff && readHandoffText(handoff.packet, handoff.comment.url),
    tickets,
    foreign,
    problems: [...text.about.problems, ...(map.unknown ? [partial(map.unknown)] : [])],
    notices: noticesFor(state),
    isReadOnly: !state.canWrite,
    ...factsOf(state, map),
  };
}

class IssueIndex {
  private readonly byKey = new Map<string, Issue>();

  constructor(private readonly state: MapState) {
    for (const [key, issue] of Object.entries(state.outside))
      if (issue) this.byKey.set(key, issue).set(keyOf(issue.address), issue);
    for (const issue of state.children) this.byKey.set(keyOf(issue.address), issue);
  }

  handleOf(address: IssueAddress | undefined): string | undefined {
    const { asked, map } = this.state;
    const present = address && isSameRepository(address, asked) ? { ...map.address, number: address.number } : address;
    const issue = present && this.byKey.get(keyOf(present));
    return issue && issueUrl(issue.address);
  }

  titled(title: string): string[] {
    return this.state.children
      .filter((issue) => titleKey(issue.title) === titleKey(title))
      .map(({ address }) => issueUrl(address));
  }
}

function partial(what: string): Problem {
  return { code: 'unreadable-file', message: `GitHub’s reply left out some of its ${what}.`, holds: true };
}

function toTicket(state: MapState, issue: Issue, issues: IssueIndex): Ticket {
  const body = readBody(issue.body);
  const trusted = isTrusted(state, issue);
  const thread = readThread(trustedComments(state, issue));
  const typed = typeOfLabels(issue.labels);
  const type = typed?.type ?? 'OTHER';
  const marked = readMode(issue.labels.filter(isModeLabel).join(' '));
  const { status, nonBlocking } = statusOfIssue(issue, issue.labels);
  const assigned =
    issue.assignees.length > 0 && !isFinished({ status, nonBlocking })
      ? { owner: issue.assignees.join(', ') }
      : undefined;
  const claim = thread.claims[0]?.claim ?? assigned;

  const named = resolveMentions(body.blockers, issue.address, (title) => issues.titled(title));
  const problems = [
    ...named.problems,
    ...body.problems.filter(({ code }) => code === 'unreadable-file'),
    ...(issue.unknown ? [partial(issue.unknown)] : []),
  ];
  const blockedBy = new Set<string>();
  for (const address of [
    ...issue.nativeBlockers.map((blocker) => blocker.address),
    ...named.handles.flatMap((url) => parseIssueUrl(url) ?? []),
  ]) {
    const handle = issues.handleOf(address);
    const message = `Its blocker ${formatReference(address, issue.address)} is not an issue that can be read: it may be a pull request, deleted, transferred or private.`;
    if (handle) blockedBy.add(handle);
    else problems.push({ code: 'dangling-blocker', message, holds: true });
  }
  if (marked === 'AFK' && isHumanChoice(type))
    problems.push({
      code: 'type-mode-mismatch',
      message: `A ${type.toLowerCase()} needs a person, so its afk label is ignored.`,
    });

  const answer = thread.answer?.read ?? (trusted && !issue.open ? body : undefined);
  const successor = thread.successor === undefined ? issue.duplicateOf : parseIssueUrl(thread.successor);
  const { comment } = thread.answer ?? {};
  return {
    handle: issueUrl(issue.address),
    id: formatReference(issue.address, state.map.address),
    title: issue.title,
    type,
    typeWord: typed?.word ?? '',
    mode: modeOf(type, marked),
    status: status === 'OPEN' && claim ? 'CLAIMED' : status,
    statusText: issue.open ? 'open' : 'closed',
    statesStatus: true,
    nonBlocking,
    claim,
    builtOn: thread.builtOn,
    earlierAnswers: thread.earlierAnswers,
    blockedBy: [...blockedBy],
    successor: status === 'SUPERSEDED' && successor ? (issues.handleOf(successor) ?? issueUrl(successor)) : undefined,
    stillHolds: thread.stillHolds.flatMap((url) => issues.handleOf(parseIssueUrl(url)) ?? []),
    question: body.question,
    answer: answer?.answer ?? '',
    details: answer?.details ?? '',
    reason: status === 'OPEN' || status === 'RESOLVED' ? '' : thread.reason,
    proposal: thread.proposal?.text ?? '',
    proposedBy: thread.proposal?.by,
    passedGate: answer?.passedGate === true,
    rejection: thread.rejection,
    isReadinessGate: body.isReadinessGate && trusted,
    // On GitHub the acceptor is whoever posted the approval, not whoever it names.
    decidedBy: body.isReadinessGate ? comment?.author.login : answer?.decidedBy,
    approvedRoute: thread.answer?.read.approvedRoute,
    problems,
    lines: {},
    assignees: issue.assignees,
    aliases: aliasesOf(issue.address),
    hasLooseBlockers: hasLooseBlockers(issue.body),
    ...factsOf(state, issue),
  };
}

function aliasesOf({ host, owner, name, number }: IssueAddress): string[] {
  return ['', `${owner}/`, `${new URL(host.web).host}/${owner}/`].map((lead) => `${lead}${name}#${number}`);
}

function factsOf(state: MapState, issue: Issue): TrackerFacts {
  const permanentKey = { repositoryId: issue.repositoryId, issueId: issue.nodeId };
  return { isTrusted: isTrusted(state, issue), labels: issue.labels, permanentKey };
}

/** One held row stands for the children that did not come, so that the exit gate cannot pass without them. */
function missingTickets({ map, missingChildren }: MapState): Ticket {
  const read = unreadableTicket(
    'GitHub counts more tickets in this map than it returned. They may be in a repository that you cannot read.',
  );
  const title = `${plural(missingChildren, 'ticket')} that GitHub did not return`;
  return {
    ...read,
    handle: `${issueUrl(map.address)}#missing`,
    id: '?',
    title,
    blockedBy: [],
    successor: undefined,
    stillHolds: [],
    isTrusted: true,
    assignees: [],
    aliases: [],
    hasLooseBlockers: false,
    labels: [],
    permanentKey: null,
  };
}

function noticesFor(state: MapState): string[] {
  const { map, asked, features, children, canWrite } = state;
  const subIssues = children.filter(({ parentId }) => parentId === map.nodeId).length;
  return [
    !isSameRepository(asked, map.address) &&
      `${fullName(asked)} is now ${fullName(map.address)}. Update your git remote.`,
    !map.labels.some(isMapLabel) && 'This issue lacks the wayfinder:map label.',
    !canWrite && 'You cannot write to this repository, so the map is read-only.',
    !features.subIssues &&
      'This server has no sub-issues, so tickets join the map by “Part of” lines and its task list.',
    !features.dependencies && 'This server has no issue dependencies, so blockers are kept as “Blocked by” lines.',
    isNearLimit(subIssues, MOST_CHILDREN) &&
      `The map has ${subIssues} of the ${MOST_CHILDREN} sub-issues that GitHub allows.`,
    isNearLimit(map.body.length, LONGEST_BODY) &&
      `The map’s text has ${map.body.length} of the ${LONGEST_BODY} characters that GitHub allows.`,
  ].filter((notice) => notice !== false);
}
