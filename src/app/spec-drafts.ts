/** Turns what an agent hands in into a draft, and compares a draft with the map as it now is. */
import { currentDecisions, decisionDigest, type Decision } from '../model/decisions';
import { textDigest } from '../model/digest';
import { whyMapIsClosed } from '../model/eligibility';
import { Blocked, refusal } from '../model/errors';
import { inDependencyOrder } from '../model/plan';
import { Route } from '../model/route';
import type { BuildTicket } from '../model/spec';
import type { Draft, ProposedBuild, ProposedDraft } from '../model/spec-draft';
import type { Stage } from '../model/stages';
import { idKey } from '../model/ticket-id';
import { quoteTitles, titleKey } from '../model/words';
import { withoutStrangers } from '../model/trusted-route';
import { citeDecision, gapsIn, stampCitations } from './citations';
import { buildsByTitle, whatIsUnsettled, whyNotDrafted } from './operations/write-spec';
import type { TraceFinding } from './trace/trace';

const MOST_NAMED = 50;

/** Throws now what would otherwise waste an agent's work. */
export function requireDraftable({ effort }: Route, stage: Stage): void {
  const why = whyMapIsClosed(effort) ?? whyNotDrafted(effort, stage);
  if (why) throw new Blocked(why);
  if (stage === 'tickets' && effort.spec?.isTrusted === false)
    throw new Blocked(`Someone without write access wrote or last edited ${effort.spec.handle}, so no agent gets it.`);
}

/** Nobody approves a stranger's text for a draft, so their build tickets too go by their ids. */
export function routeForDrafting(route: Route): Route {
  const { effort } = withoutStrangers(route);
  const builds = effort.builds.map((ticket) =>
    ticket.isTrusted ? ticket : { ...ticket, title: ticket.id, question: '', otherText: '', text: '', criteria: [] },
  );
  return new Route({ ...effort, builds });
}

function basisOf(route: Route, stage: Stage): Draft['basis'] {
  const { spec } = route.effort;
  return [
    ...currentDecisions(route).map((one) => ({ handle: one.handle, title: one.title, digest: decisionDigest(one) })),
    ...(spec && stage === 'tickets' ? [{ handle: spec.handle, title: 'The spec', digest: textDigest(spec.text) }] : []),
  ];
}

/** By handle, id or title, where that names exactly one. */
function onlyNamed<Item extends { handle: string; title: string }>(
  items: readonly Item[],
  name: string,
  idOf: (item: Item) => string | undefined,
): Item | undefined {
  const exact = items.find(({ handle }) => handle === name);
  if (exact) return exact;
  const [id, words] = [idKey(name), titleKey(name)];
  const [found, other] = items.filter((item) => idKey(idOf(item) ?? '') === id || titleKey(item.title) === words);
  return other ? undefined : found;
}

function draftTickets(route: Route, proposed: ProposedBuild[]) {
  const [decisions, present] = [currentDecisions(route), buildsByTitle(route.effort)];
  const planned = new Set(proposed.map(({ title }) => titleKey(title)));
  const existing = (name: string) => onlyNamed<BuildTicket>(route.effort.builds, name, ({ id }) => id);
  const tickets = proposed.map(({ title, what_to_build, criteria, blockers, decisions: names }, at) => {
    if (present.has(titleKey(title)))
      throw refusal(`tickets.${at}.title`, `There is already a build ticket called “${title}”. Leave it out.`);
    const binding = names.map((name) => {
      const decision = onlyNamed<Decision>(decisions, name, ({ ticket }) => ticket?.id);
      if (decision) return decision;
      const message = `“${title}” names “${name}”, which is not the handle of a current decision.`;
      throw refusal(`tickets.${at}.decisions`, message);
    });
    const named = blockers.map((name) => (planned.has(titleKey(name)) ? name : (existing(name)?.handle ?? name)));
    return {
      title,
      whatToBuild: stampCitations(route, what_to_build),
      criteria,
      decisions: [...new Set(binding)].map((decision) => citeDecision(decision)).join('\n\n'),
      blockers: [...new Map(named.map((name) => [titleKey(name), name])).values()],
    };
  });
  return inDependencyOrder(tickets, (name) => existing(name) !== undefined);
}

/** `route` is the one that the agent was given, so that a decision which changes later is not stamped as current. */
export function draftFrom(route: Route, proposed: ProposedDraft): Draft {
  requireDraftable(route, proposed.stage);
  const basis = basisOf(route, proposed.stage);
  if (proposed.stage === 'tickets') return { stage: 'tickets', tickets: draftTickets(route, proposed.tickets), basis };
  return { stage: 'spec', spec: { ...proposed.spec, body: stampCitations(route, proposed.spec.body) }, basis };
}

/** The draft's parts, as Markdown whose links start from the map's folder. */
export function partsOf(route: Route, draft: Draft): { title: string; text: string }[] {
  if (draft.stage === 'spec') return [{ title: draft.spec.title, text: draft.spec.body }];
  return draft.tickets.map(({ title, whatToBuild, criteria, decisions, blockers }) => {
    const waits = blockers.map((name) => route.ticket(name)?.title ?? name).join('; ');
    const sections = [
      whatToBuild,
      `### Acceptance criteria\n\n${criteria.map((text) => `- [ ] ${text}`).join('\n')}`,
      decisions && `### Decisions\n\n${decisions}`,
      waits && `**Blocked by:** ${waits}`,
    ];
    return { title, text: sections.filter(Boolean).join('\n\n') };
  });
}

/** The decisions and constraints that the draft leaves out, a sentence for each. `changed` are told elsewhere. */
export function gapsOf(route: Route, draft: Draft, changed: readonly string[] = []): string[] {
  const text = draft.stage === 'spec' ? { spec: draft.spec.body } : { tickets: partsOf(route, draft) };
  const isOfDraft = ({ code, handle, decision = '' }: TraceFinding) =>
    code !== 'cites-stale-decision' || !(route.ticket(handle) ?? changed.includes(decision));
  return gapsIn(route, text)
    .filter(isOfDraft)
    .map(({ code, handle, message }) => {
      if (code === 'cites-stale-decision') return draft.stage === 'spec' ? message : `“${handle}”: ${message}`;
      const citesNothing = code === 'spec-cites-nothing' || code === 'tickets-cite-nothing';
      return citesNothing ? `${message} They are ${quoteTitles(currentDecisions(route), MOST_NAMED)}.` : message;
    });
}

export interface ChangeSinceDraft {
  handle: string;
  title: string;
  how: 'has changed' | 'is no longer a current decision' | 'is newly decided';
}

export function changesSince(route: Route, { stage, basis }: Draft): ChangeSinceDraft[] {
  const now = new Map(basisOf(route, stage).map((one) => [one.handle, one]));
  const changes = basis.flatMap(({ handle, title, digest }): ChangeSinceDraft[] => {
    const present = now.get(handle);
    now.delete(handle);
    if (present?.digest === digest) return [];
    return [{ handle, title, how: present ? 'has changed' : 'is no longer a current decision' }];
  });
  return [...changes, ...[...now.values()].map((one) => ({ ...one, how: 'is newly decided' as const }))];
}

/** What a person should know before they write it. */
export interface DraftReview {
  parts: { title: string; text: string; isPresent: boolean }[];
  gaps: string[];
  changes: string[];
  unsettled: string[];
}

export function reviewOf(route: Route, draft: Draft): DraftReview {
  const changes = changesSince(route, draft);
  const present = draft.stage === 'tickets' ? buildsByTitle(route.effort) : undefined;
  return {
    parts: partsOf(route, draft).map((part) => ({ ...part, isPresent: present?.has(titleKey(part.title)) === true })),
    gaps: gapsOf(
      route,
      draft,
      changes.map(({ handle }) => handle),
    ),
    changes: changes.map(({ title, how }) => `“${title}” ${how}.`),
    unsettled: draft.stage === 'spec' ? whatIsUnsettled(route) : [],
  };
}
