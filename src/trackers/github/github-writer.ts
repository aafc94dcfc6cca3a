import { decodeText, whyNotText } from '../../format/read/encoding';
import type { EditableText } from '../../markdown/editable-text';
import type { NewTicket, TicketChange } from '../../model/changes';
import { digestOf } from '../../model/digest';
import type { Effort } from '../../model/effort';
import { Blocked, refusal } from '../../model/errors';
import type { BuildTicket, NewBuildTicket, NewSpec, Spec } from '../../model/spec';
import type { Claim, Ticket } from '../../model/ticket';
import type { NewBuildDraft, PlannedWrite, TrackerWriter } from '../../app/tracker';
import { formatReference, fullName, issueUrl, type IssueAddress } from './address';
import { effortFrom } from './assemble';
import { newTicketBody } from './body';
import { buildTicketBody, previewBuild, specBody } from './build-bodies';
import { claimIssue, claimIssueForDispatch } from './claim-writes';
import type { GitHubAccess } from './client';
import { commentText, markOf } from './comments';
import { GitHubError, noWriteAccess } from './errors';
import { IssueWrites } from './issue-writes';
import { isReadyLabel, labelsFor, READY_LABEL } from './labels';
import type { MapLoader } from './load';
import { markerOf, RepositoryWrites } from './repository-writes';
import { hasSpecText, isSpec } from './spec-signs';
import { stagesOf } from './stages';
import { readUntil, ReplacedVersions } from './stale-reads';
import { MOST_CHILDREN, outsideIssues, trustedComments, type Issue, type MapState } from './state';
import { TicketChanges } from './ticket-changes';

export class GitHubWriter implements TrackerWriter {
  private readonly repositories = new Map<string, RepositoryWrites>();
  private hasRead = false;

  constructor(
    private readonly access: GitHubAccess,
    private readonly loader: MapLoader,
    private readonly replaced = new ReplacedVersions(access.client),
  ) {}

  async read(): Promise<Effort> {
    const state = await this.replaced.load(this.loader);
    // Without write access our own comments do not count, so any later refusal would name the wrong cause.
    if (!state.canWrite) throw noWriteAccess(state.viewer, fullName(state.map.address));
    this.hasRead = true;
    return effortFrom(state);
  }

  async claim(ticket: Ticket, claim: Required<Claim>): Promise<boolean> {
    return claimIssue((await this.open(ticket)).writes, ticket, claim);
  }

  async claimForDispatch(ticket: Ticket, claim: Required<Claim>): Promise<boolean> {
    return claimIssueForDispatch((await this.open(ticket)).writes, claim);
  }

  async requireWriteAccess(ticket: Ticket): Promise<void> {
    const state = await this.state();
    await this.repositoryOf(state, issueOf(state, ticket)).requireAccess();
  }

  async keepEvidence(ticket: Ticket, name: string, bytes: Buffer): Promise<string> {
    const { state, writes } = await this.open(ticket);
    const decoded = decodeText(bytes);
    const [content, fault] = [decoded.text, whyNotText(decoded)];
    if (fault) throw refusal('evidence', `${name} ${fault}, so it cannot be kept in a comment. Give its URL instead.`);
    const datum = digestOf([name, content]);
    const earlier = trustedComments(state, writes.issue).find((comment) => markOf(comment)?.datum === datum);
    return (earlier ?? (await writes.comment('evidence', commentText.evidence(name, content), datum)))?.url ?? name;
  }

  async changeTicket(ticket: Ticket, ...changes: TicketChange[]): Promise<void> {
    const { state, writes } = await this.open(ticket);
    await applyChanges(state, writes, changes, ticket);
  }

  async createTicket(ticket: NewTicket, started?: Ticket): Promise<Ticket> {
    const state = await this.state();
    const { map, features } = state;
    requireMap(state, 'add a planning ticket');
    const blockers = ticket.blockers.map((blocker) => issueOf(state, blocker));
    const labels = labelsFor(ticket.type, ticket.mode);
    const identity = [map.nodeId, ticket.title, ticket.question];
    // A chart's map has no earlier tickets, so one with the marker is this one, whatever it is called by now.
    const marker = ticket.position === undefined ? undefined : markerOf(identity);
    const marked = marker === undefined ? undefined : state.children.find(({ body }) => body.includes(marker));
    const named = blockers.map((blocker) => blocker.address);
    const draft = { title: ticket.title, body: newTicketBody(ticket, map.address, named), labels };
    const address = (marked ?? (started && issueOf(state, started)))?.address;
    const writes = await this.adopt(address ?? (await this.createUnder(state, map, identity, draft)));
    await writes.addLabels(labels);
    if (features.dependencies) for (const blocker of blockers) await writes.addBlocker(blocker);
    if (ticket.resolved) {
      await applyChanges(state, writes, [
        { kind: 'answer', ...ticket.resolved },
        { kind: 'status', status: 'RESOLVED' },
      ]);
    }
    const created = effortFrom(await this.state()).tickets.find(
      ({ handle }) => handle === issueUrl(writes.issue.address),
    );
    if (!created) throw new Blocked(`“${ticket.title}” was created, but does not read back as part of the map.`);
    return created;
  }

  async createSpec(spec: NewSpec): Promise<Spec> {
    const state = await this.state();
    const identity = specIdentity(state, spec);
    const draft = { title: spec.title, body: specBody(spec, state.map.address), labels: [READY_LABEL] };
    const address = startedSpec(state, spec)?.address ?? (await this.createUnder(state, state.map, identity, draft));
    await markReady(await this.adopt(address));
    const created = (await this.read()).spec;
    if (created?.handle === issueUrl(address)) return created;
    throw new Blocked(
      created
        ? `The spec is at ${issueUrl(address)}, but ${created.handle} was added meanwhile. Close one of them as not planned.`
        : `“${spec.title}” was created at ${issueUrl(address)}, but does not read back as the map’s spec.`,
    );
  }

  async createBuildTicket(ticket: NewBuildTicket, started?: BuildTicket): Promise<BuildTicket> {
    const state = await this.state();
    const { spec } = stagesOf(state);
    if (!spec) throw new Blocked('The map has no spec, so there is nowhere to add a build ticket.');
    const blockers = ticket.blockers.map((blocker) => issueOf(state, blocker));
    const identity = [spec.nodeId, ticket.title, ticket.whatToBuild, ticket.criteria, ticket.decisions];
    const marker = markerOf(identity);
    const reference = ({ address }: Issue) => formatReference(address, state.map.address);
    const body = buildTicketBody(ticket, reference(spec), blockers.map(reference));
    const earlier = started ? issueOf(state, started) : state.children.find((issue) => issue.body.includes(marker));
    const draft = { title: ticket.title, body, labels: [READY_LABEL] };
    const writes = await this.adopt(earlier?.address ?? (await this.createUnder(state, spec, identity, draft)), spec);
    await markReady(writes);
    if (state.features.dependencies) for (const blocker of blockers) await writes.addBlocker(blocker);
    const created = effortFrom(await this.state()).builds.find(
      ({ handle }) => handle === issueUrl(writes.issue.address),
    );
    if (!created) throw new Blocked(`“${ticket.title}” was created, but does not read back as a build ticket.`);
    return created;
  }

  async previewBuild(spec: NewSpec | undefined, tickets: NewBuildDraft[]): Promise<PlannedWrite[]> {
    const state = await this.state();
    if (spec && !startedSpec(state, spec)) requireRoom(state, state.map);
    return previewBuild(state, spec, tickets);
  }

  /** Makes an issue that exists a ticket of this map, beneath `holder` if that is given. */
  async adopt(address: IssueAddress, holder?: Issue): Promise<IssueWrites> {
    const state = await this.state();
    const parent = holder ?? state.map;
    const issue = await readUntil(this.access.client, () => this.loader.reload(address), Boolean);
    if (!issue) throw new GitHubError('unreachable', `${issueUrl(address)} could not be read back.`);
    const writes = this.writesTo(state, issue);
    const wasInMap = [...state.children, ...(state.groups ?? [])].some(({ nodeId }) => nodeId === issue.nodeId);
    // A ticket of the map that has a parent is where someone put it, which may be in a group.
    const isPlaced = issue.parentId === parent.nodeId || (wasInMap && issue.parentId !== undefined);
    if (!state.features.subIssues) this.loader.expected.push(address);
    else if (!isPlaced) {
      requireRoom(state, parent);
      await writes.attachTo(parent, this.repositoryOf(state, parent));
    }
    if (!wasInMap && state.features.subIssues) this.replaced.note(undefined, writes.issue);
    return writes;
  }

  /** A spec with no map has no place for what a map keeps. */
  async editMap(edit: (text: EditableText) => void): Promise<void> {
    if (!isSpec((await this.state()).map)) await (await this.mapWrites()).editBody(edit);
  }

  async editText(handle: string, edit: (text: EditableText) => void): Promise<void> {
    const state = await this.state();
    const issue = [state.map, ...state.children].find(({ address }) => issueUrl(address) === handle);
    if (!issue) throw noLongerInMap(handle);
    await this.writesTo(state, issue).editBody(edit);
  }

  async saveHandoff(packet: string): Promise<void> {
    requireMap(await this.state(), 'keep a handoff');
    await (await this.mapWrites()).comment('handoff', commentText.handoff(packet));
  }

  async mapWrites(): Promise<IssueWrites> {
    const state = await this.state();
    return this.writesTo(state, state.map);
  }

  private createUnder(
    state: MapState,
    parent: Issue,
    identity: unknown,
    issue: { title: string; body: string; labels: string[] },
  ): Promise<IssueAddress> {
    requireRoom(state, parent);
    const parentId = state.features.subIssues ? parent.databaseId : undefined;
    return this.repositoryOf(state, state.map).createIssue(identity, { ...issue, parentId });
  }

  private async state(): Promise<MapState> {
    if (!this.hasRead) await this.read();
    return this.loader.last ?? this.loader.load();
  }

  private async open(ticket: Ticket): Promise<{ state: MapState; writes: IssueWrites }> {
    const state = await this.state();
    return { state, writes: this.writesTo(state, issueOf(state, ticket)) };
  }

  private writesTo(state: MapState, issue: Issue): IssueWrites {
    return new IssueWrites(issue, this.repositoryOf(state, issue), this.loader, this.access.client, this.replaced);
  }

  private repositoryOf({ viewer, canWrite }: MapState, { repositoryId: id, address }: Issue): RepositoryWrites {
    const writes =
      this.repositories.get(id) ?? new RepositoryWrites(this.access, { ...address, id }, { login: viewer, canWrite });
    this.repositories.set(id, writes);
    return writes;
  }
}

function requireMap({ map }: MapState, purpose: string): void {
  if (isSpec(map)) throw new Blocked(`This spec has no map, so there is nowhere to ${purpose}.`);
}

function requireRoom({ children, groups = [], features }: MapState, parent: Issue): void {
  const direct = [...children, ...groups].filter(({ parentId }) => parentId === parent.nodeId);
  if (!features.subIssues || direct.length < MOST_CHILDREN) return;
  const what = isSpec(parent) ? 'spec' : 'map';
  throw new Blocked(
    `The ${what} has the ${MOST_CHILDREN} sub-issues that GitHub allows. To make room, move some tickets into a ` +
      `container issue: a sub-issue of the ${what} with no wayfinder: label.`,
  );
}

const specIdentity = ({ map }: MapState, { title, body }: NewSpec) => [map.nodeId, 'spec', title, body];

/** The issue that an earlier attempt made of this very spec. Throws if the map has another, or may have. */
function startedSpec(state: MapState, wanted: NewSpec): Issue | undefined {
  const { spec, planning } = stagesOf(state);
  if (spec?.body.includes(markerOf(specIdentity(state, wanted)))) return spec;
  if (spec) throw new Blocked(`There is already a spec, at ${issueUrl(spec.address)}. It is never overwritten.`);
  const isUnread = state.missingChildren + (state.missingBuilds ?? 0) > 0;
  if (isUnread || planning.some(({ unknown, body }) => unknown && hasSpecText(body)))
    throw new GitHubError('unreachable', 'GitHub did not return all of the map’s issues, and one may be its spec.');
  return undefined;
}

/** A teammate may have changed the label to the one for a person since an earlier attempt. */
async function markReady(writes: IssueWrites): Promise<void> {
  if (!writes.issue.labels.some(isReadyLabel)) await writes.addLabels([READY_LABEL]);
}

async function applyChanges(
  state: MapState,
  writes: IssueWrites,
  changes: TicketChange[],
  seen?: Ticket,
): Promise<void> {
  const editor = new TicketChanges(writes, state.features, (other) => issueOf(state, other), seen);
  for (const change of changes) await editor.apply(change);
}

function issueOf(state: MapState, { handle, title }: Ticket): Issue {
  const issue = [...state.children, ...outsideIssues(state)].find(({ address }) => issueUrl(address) === handle);
  if (!issue) throw noLongerInMap(`“${title}”`);
  return issue;
}

function noLongerInMap(name: string): GitHubError {
  return new GitHubError('gone', `${name} is no longer in this map: it was removed, deleted or transferred.`);
}
