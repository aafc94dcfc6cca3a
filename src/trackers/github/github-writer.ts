import { decodeText, whyNotText } from '../../format/read/encoding';
import type { EditableText } from '../../markdown/editable-text';
import type { NewTicket, TicketChange } from '../../model/changes';
import { digestOf } from '../../model/digest';
import type { Effort } from '../../model/effort';
import { Blocked } from '../../model/errors';
import type { Claim, Ticket } from '../../model/ticket';
import type { TrackerWriter } from '../../app/tracker';
import { issueUrl, type IssueAddress } from './address';
import { effortFrom } from './assemble';
import { newTicketBody } from './body';
import type { GitHubAccess } from './client';
import { commentText, markOf } from './comments';
import { GitHubError } from './errors';
import { IssueWrites } from './issue-writes';
import { labelsFor, statusOfIssue } from './labels';
import type { MapLoader } from './load';
import { RepositoryWrites } from './repository-writes';
import { MOST_CHILDREN, outsideIssues, trustedComments, type Issue, type MapState } from './state';
import { TicketChanges } from './ticket-changes';

export class GitHubWriter implements TrackerWriter {
  private readonly repositories = new Map<string, RepositoryWrites>();
  private hasRead = false;

  constructor(
    private readonly access: GitHubAccess,
    private readonly loader: MapLoader,
  ) {}

  async read(): Promise<Effort> {
    const state = await this.loader.load();
    this.hasRead = true;
    return effortFrom(state);
  }

  /** One person's agents share a login, so an assignee cannot tell claimants apart. The earliest comment can. */
  async claim(ticket: Ticket, claim: Required<Claim>): Promise<boolean> {
    const { state, writes } = await this.open(ticket);
    const { text, datum } = commentText.claim(claim);
    const withdraw = async () => {
      for (const own of writes.thread.claims)
        if (own.claim.token === claim.token) await writes.deleteComment(own.comment);
    };
    try {
      await writes.comment('claim', text, datum);
      const { issue, thread } = writes;
      const isFirst =
        thread.claims[0]?.claim.token === claim.token &&
        issue.assignees.length === 0 &&
        statusOfIssue(issue, issue.labels).status === 'OPEN';
      if (isFirst) {
        await writes.assign(state.viewer);
        // Assigning adds to the list, so someone who assigned themselves meanwhile is still on it.
        if (writes.issue.assignees.length === 1) return true;
        await writes.unassign([state.viewer]);
      }
      await withdraw();
      return false;
    } catch (error) {
      // A claim that nobody holds the token of would have to be released by hand.
      await this.abandonClaim(writes, claim.token, state.viewer)
        .then(withdraw)
        .catch(() => undefined);
      throw error;
    }
  }

  private async abandonClaim(writes: IssueWrites, token: string, viewer: string): Promise<void> {
    const wasEarliest = writes.thread.claims[0]?.claim.token === token && writes.issue.assignees.length === 0;
    await writes.reload();
    if (wasEarliest) await writes.unassign([viewer]);
  }

  async claimForDispatch(ticket: Ticket): Promise<boolean> {
    const { state, writes } = await this.open(ticket);
    await writes.assign(state.viewer);
    return writes.issue.assignees.length === 1 && writes.thread.claims.length === 0;
  }

  async requireWriteAccess(ticket: Ticket): Promise<void> {
    const state = await this.state();
    await this.repositoryOf(state, issueOf(state, ticket)).requireAccess();
  }

  async keepEvidence(ticket: Ticket, name: string, bytes: Buffer): Promise<string> {
    const { state, writes } = await this.open(ticket);
    const decoded = decodeText(bytes);
    const [content, fault] = [decoded.text, whyNotText(decoded)];
    if (fault) throw new Blocked(`${name} ${fault}, so it cannot be kept in a comment. Give its URL instead.`);
    const datum = digestOf([name, content]);
    const earlier = trustedComments(state, writes.issue).find((comment) => markOf(comment)?.datum === datum);
    return (earlier ?? (await writes.comment('evidence', commentText.evidence(name, content), datum)))?.url ?? name;
  }

  async changeTicket(ticket: Ticket, ...changes: TicketChange[]): Promise<void> {
    const { state, writes } = await this.open(ticket);
    await applyChanges(state, writes, changes);
  }

  async createTicket(ticket: NewTicket, started?: Ticket): Promise<Ticket> {
    const state = await this.state();
    const { map, features } = state;
    const blockers = ticket.blockers.map((blocker) => issueOf(state, blocker));
    const labels = labelsFor(ticket.type, ticket.mode);
    let address = started && issueOf(state, started).address;
    if (!address) {
      this.requireRoom(state);
      const body = newTicketBody(
        ticket,
        map.address,
        blockers.map((blocker) => blocker.address),
      );
      const parentId = features.subIssues ? map.databaseId : undefined;
      address = await this.repositoryOf(state, map).createIssue([map.nodeId, ticket.title, ticket.question], {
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
    const issue = await this.loader.reload(address);
    if (!issue) throw new GitHubError('unreachable', `${issueUrl(address)} could not be read back.`);
    if (issue.parentId !== state.map.nodeId) this.requireRoom(state);
    const writes = this.writesTo(state, issue);
    if (!state.features.subIssues) this.loader.expected.push(address);
    else await writes.attachTo(state.map, this.repositoryOf(state, state.map));
    return writes;
  }

  async editMap(edit: (text: EditableText) => void): Promise<void> {
    await (await this.mapWrites()).editBody(edit);
  }

  async saveHandoff(packet: string): Promise<void> {
    await (await this.mapWrites()).comment('handoff', commentText.handoff(packet));
  }

  async mapWrites(): Promise<IssueWrites> {
    const state = await this.state();
    return this.writesTo(state, state.map);
  }

  private requireRoom({ children, map, features }: MapState): void {
    if (features.subIssues && children.filter(({ parentId }) => parentId === map.nodeId).length >= MOST_CHILDREN) {
      throw new Blocked(`The map has the ${MOST_CHILDREN} sub-issues that GitHub allows. Continue in a second map.`);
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
    return new IssueWrites(issue, this.repositoryOf(state, issue), this.loader, this.access.client);
  }

  private repositoryOf({ viewer, canWrite }: MapState, { repositoryId: id, address }: Issue): RepositoryWrites {
    const writes =
      this.repositories.get(id) ?? new RepositoryWrites(this.access, { ...address, id }, { login: viewer, canWrite });
    this.repositories.set(id, writes);
    return writes;
  }
}

async function applyChanges(state: MapState, writes: IssueWrites, changes: TicketChange[]): Promise<void> {
  const editor = new TicketChanges(writes, state.features, (other) => issueOf(state, other));
  for (const change of changes) await editor.apply(change);
}

function issueOf(state: MapState, { handle, title }: Ticket): Issue {
  const issue = [...state.children, ...outsideIssues(state)].find(({ address }) => issueUrl(address) === handle);
  if (!issue)
    throw new GitHubError('gone', `“${title}” is no longer in this map: it was removed, deleted or transferred.`);
  return issue;
}
