import { readBuildParts } from '../../format/read/build-ticket';
import { readMode } from '../../format/read/field-values';
import { readHandoffText } from '../../format/read/handoff-text';
import { indexTickets } from '../../format/read/map-index';
import { readMapText, withoutMapPrefix } from '../../format/read/map-reader';
import { readTicketText, unreadableTicket } from '../../format/read/ticket-reader';
import { plainText } from '../../markdown/inline';
import type { Effort } from '../../model/effort';
import type { Problem } from '../../model/problem';
import type { BuildTicket, Spec } from '../../model/spec';
import { isHumanChoice, modeOf, type Ticket, type TrackerFacts } from '../../model/ticket';
import { plural, titleKey } from '../../model/words';
import { formatReference, issueUrl, parseIssueUrl, parseReference, type IssueAddress } from './address';
import { blockersOf } from './blockers';
import { hasLooseBlockers, readBody, withRealLines } from './body';
import { claimOn } from './claims';
import { handoffIn, readThread } from './comments';
import { discussionOf } from './discussion';
import { findAnswer } from './find-answer';
import { IssueIndex } from './issue-index';
import { isModeLabel, statusOfIssue, typeOfLabels } from './labels';
import { noticesFor } from './notices';
import { stagesOf } from './stages';
import { isTrusted, outsideIssues, trustedComments, type Issue, type MapState } from './state';
import { noteVersion1Answers } from './version-1-answers';

/** Makes an effort of what was read from GitHub. */
export function effortFrom(state: MapState): Effort {
  const { map, children } = state;
  const issues = new IssueIndex(state);
  const stages = stagesOf(state);
  const read = new Map([...children, ...(state.groups ?? [])].map((issue) => [issue, toTicket(state, issue, issues)]));
  const onceTickets = noteVersion1Answers(state, read, stages.planning);
  const tickets = stages.planning.flatMap((issue) => read.get(issue) ?? []);
  const builds = stages.builds.map((issue) => toBuildTicket(issue, read.get(issue) ?? toTicket(state, issue, issues)));
  const hasMap = stages.spec !== map;
  if (hasMap && state.missingChildren > 0) tickets.push(missingTickets(map, state.missingChildren, 'missing'));
  const missingBuilds = (state.missingBuilds ?? 0) + (hasMap ? 0 : state.missingChildren);
  if (missingBuilds > 0)
    builds.push({ ...missingTickets(map, missingBuilds, 'missing-builds'), ...BUILD, criteria: [], text: '' });
  const blockers = new Set([...tickets, ...builds].flatMap(({ blockedBy }) => blockedBy));
  const outside = new Set([
    ...outsideIssues(state).filter((issue) => !children.some(({ nodeId }) => nodeId === issue.nodeId)),
    ...stages.specs.filter(({ address }) => blockers.has(issueUrl(address))),
  ]);
  const foreign = [...outside].map((issue) => ({ ...toTicket(state, issue, issues), blockedBy: [], problems: [] }));

  const text = readMapText(hasMap ? withRealLines(map.body) : '');
  // Version 0.1 indexed a finished spec or build ticket. Copies take such a line, which is then no decision.
  const later = [...stages.specs, ...stages.builds]
    .flatMap((issue) => read.get(issue) ?? [])
    .map((one) => ({ ...one }));
  const byHandle = new Map([...tickets, ...later].map((ticket) => [ticket.handle, ticket]));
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
  const { index, indexed } = indexTickets(text, tickets, find);
  const handoff = handoffIn(trustedComments(state, map));
  return {
    ...text.about,
    index: index.filter((entry) => !later.some(({ handle }) => handle === entry.ticket)),
    indexed,
    text: hasMap ? text.about.text : withRealLines(map.body),
    backend: 'github',
    hasAccounts: true,
    isClosed: !map.open,
    handle: issueUrl(map.address),
    title: withoutMapPrefix(map.title) || map.title,
    chartPlan: isTrusted(state, map) ? text.about.chartPlan : undefined,
    handoff: handoff && readHandoffText(handoff.packet, handoff.comment.url),
    tickets,
    onceTickets,
    spec: stages.spec && toSpec(state, stages.spec),
    builds,
    foreign,
    problems: [...(hasMap ? text.about.problems : []), ...(map.unknown ? [partial(map.unknown)] : [])],
    notices: noticesFor(state, stages),
    isReadOnly: !state.canWrite,
    ...factsOf(state, map),
  };
}

function partial(what: string): Problem {
  return { code: 'unreadable-file', message: `GitHub’s reply left out some of its ${what}.`, holds: true };
}

function toTicket(state: MapState, issue: Issue, issues: IssueIndex): Ticket {
  const body = readBody(issue.body);
  const found = findAnswer(state, issue);
  const { answer } = found;
  const trusted = isTrusted(state, issue);
  const thread = readThread(trustedComments(state, issue), issue.stateChanges);
  const typed = typeOfLabels(issue.labels);
  const type = typed?.type ?? 'OTHER';
  const marked = readMode(issue.labels.filter(isModeLabel).join(' '));
  const { status, nonBlocking } = statusOfIssue(issue, issue.labels);
  const claim = claimOn(issue, thread.claims);

  const blockers = blockersOf(issue, body, issues);
  const problems = [
    ...blockers.problems,
    ...body.problems.filter(({ code }) => code === 'unreadable-file'),
    ...(issue.unknown ? [partial(issue.unknown)] : []),
  ];
  if (marked === 'AFK' && isHumanChoice(type))
    problems.push({
      code: 'type-mode-mismatch',
      message: `A ${type.toLowerCase()} needs a person, so its afk label is ignored.`,
    });

  const successor = thread.successor === undefined ? issue.duplicateOf : parseIssueUrl(thread.successor);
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
    builtOn: thread.builtOn.length > 0 ? thread.builtOn : (answer?.record?.builtOn ?? []),
    earlierAnswers: found.earlier.map((other) => other.answer),
    earlierConstraints: found.earlier.at(-1)?.record?.constraints,
    answerSource: found.source,
    discussion: discussionOf(state, issue, answer),
    blockedBy: blockers.handles,
    successor: status === 'SUPERSEDED' && successor ? (issues.handleOf(successor) ?? issueUrl(successor)) : undefined,
    stillHolds: thread.stillHolds.flatMap((url) => issues.handleOf(parseIssueUrl(url)) ?? []),
    question: answer?.question ?? body.question,
    otherText: body.otherText,
    answer: answer?.answer ?? '',
    details: answer?.details ?? '',
    constraints: answer?.record && answer.details.endsWith(answer.record.constraints) ? answer.record.constraints : '',
    historyLength: body.historyLength,
    reason: status === 'OPEN' || status === 'RESOLVED' ? '' : thread.reason,
    proposal: thread.proposal?.text ?? '',
    proposedBy: thread.proposal?.by,
    followUps: thread.followUps.at(-1)?.text ?? '',
    passedGate: answer?.record?.passedGate === true,
    rejection: thread.rejection,
    isReadinessGate: body.isReadinessGate && trusted,
    // On GitHub the acceptor is whoever posted the approval, not whoever it names.
    decidedBy: body.isReadinessGate ? answer?.comment?.author.login : answer?.record?.decidedBy,
    approvedRoute: answer?.comment && answer.record?.approvedRoute,
    problems,
    lines: {},
    assignees: issue.assignees,
    aliases: aliasesOf(issue.address),
    hasLooseBlockers: hasLooseBlockers(issue.body),
    ...factsOf(state, issue),
  };
}

const BUILD = { type: 'BUILD', typeWord: 'build' } as const;

function toBuildTicket(issue: Issue, ticket: Ticket): BuildTicket {
  const text = withRealLines(issue.body);
  const { whatToBuild, criteria, otherText } = readBuildParts(text, readTicketText(text));
  return {
    ...ticket,
    ...BUILD,
    mode: 'HITL',
    question: whatToBuild,
    criteria,
    otherText,
    text,
    writtenAt: issue.writtenAt,
    isReadinessGate: false,
  };
}

function toSpec(state: MapState, issue: Issue): Spec {
  const { address, title, body, unknown } = issue;
  // What GitHub left out may be who edited it.
  return {
    handle: issueUrl(address),
    title,
    text: withRealLines(body),
    writtenAt: issue.writtenAt,
    isTrusted: !unknown && isTrusted(state, issue),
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
function missingTickets(map: Issue, count: number, name: string): Ticket {
  const read = unreadableTicket(
    'GitHub counts more tickets in this map than it returned. They may be in a repository that you cannot read.',
  );
  const title = `${plural(count, 'ticket')} that GitHub did not return`;
  return {
    ...read,
    handle: `${issueUrl(map.address)}#${name}`,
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
