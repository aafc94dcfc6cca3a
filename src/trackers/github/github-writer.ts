import { decodeText, whyNotText } from '../../format/read/encoding';
import type { EditableText } from '../../markdown/editable-text';
import type { NewTicket, TicketChange } from '../../model/changes';
import { digestOf } from '../../model/digest';
import type { Effort } from '../../model/effort';
import { Blocked, refusal } from '../../model/errors';
import type { Claim, Ticket } from '../../model/ticket';
import type { TrackerWriter } from '../../app/tracker';
import { fullName, issueUrl, type IssueAddress } from './address';
import { effortFrom } from './assemble';
import { newTicketBody } from './body';
import { claimIssue, claimIssueForDispatch } from './claim-writes';
import type { GitHubAccess } from './client';
import { commentText, markOf } from './comments';
import { GitHubError, noWriteAccess } from './errors';
import { IssueWrites } from './issue-writes';
import { labelsFor } from './labels';
import type { MapLoader } from './load';
import { markerOf, RepositoryWrites } from './repository-writes';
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
    await applyChanges(state, writes, changes, ticket.claim);
  }

  async createTicket(ticket: NewTicket, started?: Ticket): Promise<Ticket> {
    const state = await this.state();
    const { map, features } = state;
    const blockers = ticket.blockers.map((blocker) => issueOf(state, blocker));
    const labels = labelsFor(ticket.type, ticket.mode);
    const identity = [map.nodeId, ticket.title, ticket.question];
    // A chart's map has no earlier tickets, so one with the marker is this one, whatever it is called by now.
    const marker = ticket.position === undefined ? undefined : markerOf(identity);
    const marked = marker === undefined ? undefined : state.children.find(({ body }) => body.includes(marker));
    let address = (marked ?? (started && issueOf(state, started)))?.address;
    if (!address) {
      this.requireRoom(state);
      const body = newTicketBody(
        ticket,
        map.address,
        blockers.map((blocker) => blocker.address),
      );
      const parentId = features.subIssues ? map.databaseId : undefined;
      address = await this.repositoryOf(state, map).createIssue(identity, {
        title: ticket.title,
        body,
        labels,
        parentId,
      });
    }
    const writes = await this.adopt(address);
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

  /** Makes an issue that exists a ticket of this map. */
  async adopt(address: IssueAddress): Promise<IssueWrites> {
    const state = await this.state();
    const issue = await readUntil(this.access.client, () => this.loader.reload(address), Boolean);
    if (!issue) throw new GitHubError('unreachable', `${issueUrl(address)} could not be read back.`);
    const writes = this.writesTo(state, issue);
    const wasInMap = [...state.children, ...(state.groups ?? [])].some(({ nodeId }) => nodeId === issue.nodeId);
    // A ticket of the map that has a parent is where someone put it, which may be in a group.
    const isPlaced = issue.parentId === state.map.nodeId || (wasInMap && issue.parentId !== undefined);
    if (!state.features.subIssues) this.loader.expected.push(address);
    else if (!isPlaced) {
      this.requireRoom(state);
      await writes.attachTo(state.map, this.repositoryOf(state, state.map));
    }
    if (!wasInMap && state.features.subIssues) this.replaced.note(undefined, writes.issue);
    return writes;
  }

  async editMap(edit: (text: EditableText) => void): Promise<void> {
    await (await this.mapWrites()).editBody(edit);
  }

  createSpec(): never {
    throw new Error('TODO');
  }

  createBuildTicket(): never {
    throw new Error('TODO');
  }

  previewBuild(): never {
    throw new Error('TODO');
  }

  editText(): never {
    throw new Error('TODO');
  }

  async saveHandoff(packet: string): Promise<void> {
    await (await this.mapWrites()).comment('handoff', commentText.handoff(packet));
  }

  async mapWrites(): Promise<IssueWrites> {
    const state = await this.state();
    return this.writesTo(state, state.map);
  }

  private requireRoom({ children, groups = [], map, features }: MapState): void {
    const direct = [...children, ...groups].filter(({ parentId }) => parentId === map.nodeId);
    if (features.subIssues && direct.length >= MOST_CHILDREN) {
      throw new Blocked(
        `The map has the ${MOST_CHILDREN} sub-issues that GitHub allows. To make room, move some tickets into a ` +
          'container issue: a sub-issue of the map with no wayfinder: label.',
      );
    }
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

async function applyChanges(
  state: MapState,
  writes: IssueWrites,
  changes: TicketChange[],
  seen?: Claim,
): Promise<void> {
  const editor = new TicketChanges(writes, state.features, (other) => issueOf(state, other), seen);
  for (const change of changes) await editor.apply(change);
}

function issueOf(state: MapState, { handle, title }: Ticket): Issue {
  const issue = [...state.children, ...outsideIssues(state)].find(({ address }) => issueUrl(address) === handle);
  if (!issue)
    throw new GitHubError('gone', `“${title}” is no longer in this map: it was removed, deleted or transferred.`);
  return issue;
}
