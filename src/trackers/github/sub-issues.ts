/** A map's sub-issues at every depth, and which of them are tickets. */
import type { Host } from './address';
import type { GitHubClient, QueryError, Reply } from './client';
import { explainMissing } from './fetch-issues';
import { isMapLabel } from './labels';
import { issueFragment, PAGE_INFO, toIssue, type Connection, type IssueNode } from './nodes';
import { inFittingPages, mayBeAbout, querySupported, RepositoryParts } from './query';
import { asksQuestion, hasBuildText, isSpec, isTyped, mayBeTyped } from './spec-signs';
import { MOST_CHILDREN, type Features, type Issue } from './state';

/** How many full pages one request asks for. */
const PAGES_AT_ONCE = 3;

/** The sub-issues of one issue, as far as they have been read. */
export class SubIssueList {
  private readonly byId = new Map<string, Issue>();
  private counted: number | undefined;
  after: string | undefined;
  hasMore = true;

  /** `path` leads to the connection in the reply that `errors` came with. */
  addPage(
    page: Connection<IssueNode> | null | undefined,
    { errors, path }: { errors: QueryError[]; path: string[] },
    host: Host,
    features: Features,
  ): void {
    for (const [at, node] of (page?.nodes ?? []).entries()) {
      if (!node) continue;
      const issue = toIssue(node, host, features);
      if (errors.some((error) => mayBeAbout(error, ...path, 'nodes', at))) issue.unknown ??= 'details';
      this.byId.set(issue.nodeId, issue);
    }
    this.counted = page?.totalCount;
    this.after = page?.pageInfo?.endCursor ?? this.after;
    this.hasMore = page?.pageInfo?.hasNextPage === true;
  }

  get issues(): Issue[] {
    return [...this.byId.values()];
  }

  /** How many GitHub counted and did not return. With no count, at least one may be missing. */
  get missing(): number {
    return this.counted === undefined ? 1 : Math.max(this.counted - this.byId.size, 0);
  }
}

type HolderPages = Record<string, { issue: { id: string; subIssues: Connection<IssueNode> } | null } | null>;

/** A map among the sub-issues keeps its own tickets, or two maps would work them. */
const isHolder = ({ subIssueCount, labels }: Issue) => Boolean(subIssueCount) && !labels.some(isMapLabel);
const countsAtAnyDepth = (issue: Issue) => mayBeTyped(issue) || isSpec(issue) || hasBuildText(issue.body);

export interface Sorted {
  /** With the specs. Each comes before the tickets beneath it, in GitHub's order. */
  tickets: Issue[];
  groups: Issue[];
  missing: number;
  /** Those beneath a spec or a build ticket, which `missing` leaves out. */
  missingBuilds: number;
}

/** The lists of sub-issues beneath a map's own, for one reading of it. */
export class SubIssueTree {
  private readonly lists = new Map<string, SubIssueList>();

  constructor(
    private readonly client: GitHubClient,
    private readonly features: Features,
  ) {}

  /** Asks for the next page of as many holders as fit. Give the reply to `take`. */
  ask(holders: Issue[], size: number): { parts: RepositoryParts; take: (reply: Reply<unknown>) => void } {
    const parts = new RepositoryParts();
    const asked: Issue[] = [];
    let room = size < MOST_CHILDREN ? size : size * PAGES_AT_ONCE;
    for (const holder of holders) {
      const after = this.lists.get(holder.nodeId)?.after;
      // A query costs by the size of its pages, however few issues there are.
      const first = after === undefined ? Math.min(holder.subIssueCount ?? size, size) : size;
      if ((room -= first) < 0) break;
      const alias = `h${asked.push(holder) - 1}`;
      const page = `subIssues(first: ${first}${after === undefined ? '' : `, after: $${alias}After`})`;
      const selection = `issue(number: ${holder.address.number}) { id ${page} { ${PAGE_INFO} nodes { ...Ticket } } }`;
      parts.add(alias, holder.address, selection, after === undefined ? {} : { [`${alias}After`]: after });
    }
    const take = ({ data, errors }: Reply<unknown>) => {
      for (const [at, { nodeId }] of asked.entries()) {
        const node = (data as HolderPages)[`h${at}`]?.issue;
        const list = this.lists.get(nodeId) ?? new SubIssueList();
        const within = { errors, path: [`h${at}`, 'issue', 'subIssues'] };
        list.addPage(node?.id === nodeId ? node.subIssues : undefined, within, this.client.host, this.features);
        this.lists.set(nodeId, list);
      }
    };
    return { parts, take };
  }

  /** Reads what lies beneath these members of the map, a level to a request, and tells tickets from groups. */
  async read(members: Issue[]): Promise<Sorted> {
    const { client, features } = this;
    await inFittingPages(MOST_CHILDREN, async (size) => {
      for (let unread = this.unread(members); unread.length > 0; unread = this.unread(members)) {
        const { parts, take } = this.ask(unread, size);
        const query = () => `query Nested(${parts.declared}) { ${parts.selection} } ${issueFragment(features)}`;
        const reply = await querySupported(client, features, query, parts.variables, size);
        if (!reply.data) throw explainMissing('the map’s nested tickets', reply.errors);
        take(reply);
      }
    });
    return this.sort(members, true, new Set());
  }

  /** Those of the issues, and of all read beneath them, that have sub-issues. */
  holders(issues: Issue[], seen = new Set<string>()): Issue[] {
    return issues
      .filter((issue) => isHolder(issue) && !seen.has(issue.nodeId) && seen.add(issue.nodeId))
      .flatMap((issue) => [issue, ...this.holders(this.lists.get(issue.nodeId)?.issues ?? [], seen)]);
  }

  private unread(members: Issue[]): Issue[] {
    return this.holders(members).filter(({ nodeId }) => this.lists.get(nodeId)?.hasMore !== false);
  }

  /** A group's sub-issues count as the map's own do, and so do a spec's. A ticket's are its own steps, unless they have a type. */
  private sort(issues: Issue[], takesUntyped: boolean, seen: Set<string>): Sorted {
    const sorted: Sorted = { tickets: [], groups: [], missing: 0, missingBuilds: 0 };
    for (const issue of issues) {
      // An issue that is moved between two requests comes in both.
      if (seen.has(issue.nodeId)) continue;
      seen.add(issue.nodeId);
      const list = isHolder(issue) ? this.lists.get(issue.nodeId) : undefined;
      const isGroup = !countsAtAnyDepth(issue) && this.mayHoldTickets(issue);
      if (isGroup) sorted.groups.push(issue);
      else if (takesUntyped || countsAtAnyDepth(issue)) sorted.tickets.push(issue);
      const beneath = this.sort(list?.issues ?? [], isGroup || isSpec(issue), seen);
      sorted.tickets.push(...beneath.tickets);
      sorted.groups.push(...beneath.groups);
      // Without its labels it may be a group, and then it has more tickets than these.
      const mayBeGroup = list !== undefined && mayBeTyped(issue) && !isTyped(issue);
      const missing = beneath.missing + Math.max(list?.missing ?? 0, mayBeGroup ? 1 : 0);
      sorted[!mayBeTyped(issue) && countsAtAnyDepth(issue) ? 'missingBuilds' : 'missing'] += missing;
      sorted.missingBuilds += beneath.missingBuilds;
    }
    return sorted;
  }

  /** A question stays a ticket when build tickets are put beneath it. */
  private mayHoldTickets(issue: Issue): boolean {
    const counts = isHolder(issue) && asksQuestion(issue.body) ? mayBeTyped : countsAtAnyDepth;
    return this.holders([issue]).some(({ nodeId }) => {
      const list = this.lists.get(nodeId);
      return list !== undefined && (list.missing > 0 || list.issues.some(counts));
    });
  }
}
