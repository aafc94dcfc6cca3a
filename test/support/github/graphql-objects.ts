/** Stored things as the GraphQL API shows them to one viewer. */
import { Violation } from './published';
import { isApp } from './world';

export class FieldError extends Error {
  constructor(type, message) {
    super(message);
    this.type = type;
  }
}

function connection(items, { first, last, after }, toNode, toEdge = () => ({})) {
  const start = after ? Number(atob(after)) : 0;
  const from = last ? Math.max(start, items.length - last) : start;
  const page = items.slice(from, from + (first ?? last ?? 0));
  const end = from + page.length;
  return {
    totalCount: items.length,
    pageInfo: { hasNextPage: end < items.length, endCursor: page.length > 0 ? btoa(String(end)) : null },
    nodes: () => page.map(toNode),
    edges: () => page.map((item) => ({ node: toNode(item), ...toEdge(item) })),
  };
}

function ordered(items, orderBy) {
  if (!orderBy) return items;
  const key = { CREATED_AT: 'createdAt', UPDATED_AT: 'updatedAt' }[orderBy.field];
  if (!key) throw new Violation(`The fake cannot order by ${orderBy.field}`);
  const sorted = items.toSorted((a, b) => a[key].localeCompare(b[key]));
  return orderBy.direction === 'DESC' ? sorted.reverse() : sorted;
}

const userOf = (login) => (login ? { __typename: 'User', id: `U_${login}`, login } : null);

/** REST calls a bot `name[bot]`. GraphQL gives only the name, and tells it from a user by its type. */
const actorOf = (login) => (isApp(login) ? { __typename: 'Bot', login: login.slice(0, -5) } : userOf(login));

const itemTypeOf = (event) => event.type.replace(/(?<=.)[A-Z]/g, '_$&').toUpperCase();

export function rootFor(world, viewer, faults) {
  const isVisible = (issue) => issue.repository.allows(viewer, 'read');
  // What the viewer may not read is counted, and shown as null.
  const issueOrNull = (issue) => (issue && isVisible(issue) ? issueOf(issue) : null);

  const reached = (issue) => {
    if (!faults.forbiddenRepositories.has(issue.repository)) return issueOrNull(issue);
    throw new FieldError('FORBIDDEN', 'Resource protected by organization SAML enforcement.');
  };

  const authored = (stored, repository) => ({
    fullDatabaseId: String(stored.id),
    body: stored.body,
    createdAt: stored.createdAt,
    updatedAt: stored.updatedAt,
    lastEditedAt: stored.lastEditedAt ?? null,
    author: actorOf(stored.author),
    editor: actorOf(stored.editor),
    authorAssociation: repository.associationOf(stored.author),
  });

  const issueOf = (issue) => ({
    ...authored(issue, issue.repository),
    __typename: issue.isPullRequest ? 'PullRequest' : 'Issue',
    stored: issue,
    id: `I_${issue.id}`,
    number: issue.number,
    title: issue.title,
    url: issue.url,
    state: issue.state.toUpperCase(),
    stateReason: issue.stateReason?.toUpperCase() ?? null,
    closedAt: issue.closedAt ?? null,
    repository: () => repositoryOf(issue.repository),
    labels: (page) => connection(issue.labels, page, (name) => ({ name })),
    assignees: (page) => connection(issue.assignees, page, userOf),
    parent: () => issueOrNull(issue.parent),
    duplicateOf: () => issueOrNull(issue.duplicateOf),
    subIssues: (page) => connection(issue.subIssues, page, issueOrNull),
    subIssuesSummary: () => ({ total: issue.subIssues.length }),
    blockedBy: (page) => connection(issue.blockedBy, page, issueOrNull),
    comments: (page) =>
      connection(ordered(issue.comments, page.orderBy), page, (comment) => ({
        ...authored(comment, issue.repository),
        id: `IC_${comment.id}`,
        url: `${issue.url}#issuecomment-${comment.id}`,
      })),
    // Newest first. Despite its name, `diff` is the whole text of that version.
    userContentEdits: (page) =>
      connection(issue.versions.toReversed(), page, ({ body, editor, editedAt }) => ({
        id: `UCE_${issue.id}_${editedAt}`,
        diff: body,
        editor: actorOf(editor),
        editedAt,
        deletedAt: null,
      })),
    timelineItems(page) {
      if (String(page.itemTypes) !== 'CROSS_REFERENCED_EVENT') {
        const events = issue.events.filter((event) => page.itemTypes.includes(itemTypeOf(event)));
        return connection(events, page, ({ type, createdAt, blocker }) => ({
          __typename: type,
          createdAt,
          blockingIssue: () => reached(blocker),
        }));
      }
      const toEvent = (source) => ({ __typename: 'CrossReferencedEvent', source: () => reached(source) });
      return connection([...issue.mentionedBy].filter(isVisible), page, toEvent);
    },
  });

  const repositoryOf = (repository) => ({
    id: `R_${repository.id}`,
    nameWithOwner: repository.name,
    url: repository.url,
    hasIssuesEnabled: repository.hasIssues,
    viewerPermission: isApp(viewer) ? null : repository.permissionOf(viewer).toUpperCase(),
    collaborators(page) {
      if (!repository.allows(viewer, 'write')) {
        throw new FieldError('FORBIDDEN', 'You do not have permission to view repository collaborators.');
      }
      const toEdge = (login) => ({ permission: repository.permissionOf(login).toUpperCase() });
      const logins = new Set(Object.keys(repository.permissions));
      if ([...world.tokens.values()].includes(repository.owner)) logins.add(repository.owner);
      return connection([...logins], page, userOf, toEdge);
    },
    issue({ number }) {
      const issue = repository.issue(number);
      if (issue && !issue.isPullRequest) return issueOf(issue);
      throw new FieldError('NOT_FOUND', `Could not resolve to an Issue with the number of ${number}.`);
    },
    issues({ labels, states, filterBy, orderBy, ...page }) {
      const matching = repository.issues.filter(
        (issue) =>
          !issue.isPullRequest &&
          (!labels || labels.some((name) => issue.labels.includes(repository.label(name)?.name))) &&
          (!states || states.includes(issue.state.toUpperCase())) &&
          (!filterBy?.createdBy || filterBy.createdBy === issue.author),
      );
      return connection(ordered(matching, orderBy), page, issueOf);
    },
  });

  return {
    viewer: userOf(viewer),
    rateLimit: { cost: 1, limit: 5000, remaining: 4999, resetAt: new Date(Date.now() + 3_600_000).toISOString() },
    repository({ owner, name }) {
      const repository = world.repository(`${owner}/${name}`);
      if (repository?.allows(viewer, 'read')) return repositoryOf(repository);
      throw new FieldError('NOT_FOUND', `Could not resolve to a Repository with the name '${owner}/${name}'.`);
    },
  };
}
