/** What each REST operation does, by its published id. A route returns `[status, body]`, or throws a `Refusal`. */
import { commentShape, issueShape, labelShape, labelsShape, userShape } from './rest-shapes';
import { sameName } from './world';

export class Refusal extends Error {
  constructor(status, message, headers = {}) {
    super(message);
    Object.assign(this, { status, headers });
  }
}

export const notFound = () => new Refusal(404, 'Not Found');
const invalid = (why) => new Refusal(422, `Validation Failed: ${why}`);
const nameOf = (item) => item.name ?? item.login ?? item;

function requireThat(isAllowed) {
  if (!isAllowed) throw new Refusal(403, 'You do not have permission to do this.');
}

function checkText({ title, body }) {
  if (title !== undefined && (title === '' || title.length > 256)) throw invalid('title is blank or too long');
  if (body?.length > 65_536) throw invalid('body is too long (maximum is 65536 characters)');
}

/** Ids are global, so one from any repository that the caller can read is taken. */
function issueWithId({ world, login }, id) {
  const issue = world.issues.get(Number(id));
  if (!issue?.repository.allows(login, 'read')) throw notFound();
  return issue;
}

function assign(issue, logins) {
  const assignable = logins.map(nameOf).filter((login) => issue.repository.associationOf(login) !== 'NONE');
  issue.touch({ assignees: [...new Set([...issue.assignees, ...assignable])].slice(0, 10) });
}

/** Each replaces the whole set, and without push access is dropped without a word. */
function setLabelsAndAssignees({ may, body }, issue) {
  if (!may('write')) return;
  if (body.labels) issue.touch({ labels: [] }).addLabels(...body.labels.map(nameOf));
  if (body.assignees) assign(issue.touch({ assignees: [] }), body.assignees);
}

function checkParent(parent, repository, login) {
  requireThat(parent.repository.allows(login, 'triage') && repository.allows(login, 'triage'));
  if (parent.subIssues.length >= 100) throw invalid('Parent cannot have more than 100 sub-issues');
  if (parent.repository.owner !== repository.owner) throw invalid('Sub issue must have the same owner as the parent');
  if (lineOf(parent).length >= 8) throw invalid('Sub issues cannot be nested more than 8 levels');
}

const lineOf = (issue) => (issue ? [issue, ...lineOf(issue.parent)] : []);

function ownComment({ repository, params, login, may }) {
  for (const issue of repository.issues) {
    const comment = issue.comments.find(({ id }) => id === Number(params.comment_id));
    if (!comment) continue;
    requireThat(comment.author === login || may('write'));
    return { issue, comment };
  }
  throw notFound();
}

export const ROUTES = {
  'issues/get': ({ issue }) => [200, issueShape(issue)],

  'issues/create'(call) {
    const { repository, body, login, features } = call;
    if (!repository.hasIssues) throw new Refusal(410, 'Issues are disabled for this repo');
    checkText(body);
    const parent =
      features.parentOnCreate && body.parent_issue_id ? issueWithId(call, body.parent_issue_id) : undefined;
    if (parent) checkParent(parent, repository, login);
    const issue = repository.addIssue({ title: String(body.title), body: body.body ?? '', author: login, parent });
    setLabelsAndAssignees(call, issue);
    return [201, issueShape(issue)];
  },

  'issues/update'(call) {
    const { issue, body, login, may, features } = call;
    requireThat(issue.author === login || may('triage'));
    checkText(body);
    const isDuplicate = body.state_reason === 'duplicate';
    if (isDuplicate && !features.duplicates) throw invalid('state_reason is not included in the list');
    const original = isDuplicate && body.duplicate_issue_id ? issueWithId(call, body.duplicate_issue_id) : undefined;
    if (body.title) issue.touch({ title: String(body.title) });
    if (body.body !== undefined) issue.edit(body.body ?? '', login);
    // The reason is ignored unless the state changes too.
    if (body.state === 'closed' && issue.state === 'open') issue.close(body.state_reason ?? 'completed', original);
    if (body.state === 'open' && issue.state === 'closed') issue.reopen();
    setLabelsAndAssignees(call, issue);
    return [200, issueShape(issue)];
  },

  'issues/create-comment'({ issue, body, login }) {
    checkText(body);
    return [201, commentShape(issue, issue.addComment(body.body, login))];
  },

  'issues/update-comment'(call) {
    const { issue, comment } = ownComment(call);
    checkText(call.body);
    return [200, commentShape(issue, issue.editComment(comment, call.body.body))];
  },

  'issues/delete-comment'(call) {
    const { issue, comment } = ownComment(call);
    issue.deleteComment(comment);
    return [204];
  },

  'issues/add-assignees'({ issue, body, may }) {
    if (may('write')) assign(issue, body.assignees);
    return [201, issueShape(issue)];
  },

  'issues/remove-assignees'({ issue, body, may }) {
    const stays = (login) => !body.assignees.some((other) => sameName(login, other));
    if (may('write')) issue.touch({ assignees: issue.assignees.filter(stays) });
    return [200, issueShape(issue)];
  },

  'issues/add-labels'({ issue, body, may }) {
    if (may('triage')) issue.addLabels(...body.labels.map(nameOf));
    return [200, labelsShape(issue)];
  },

  'issues/remove-label'({ issue, params, may }) {
    requireThat(may('triage'));
    const labels = issue.labels.filter((name) => !sameName(name, params.name));
    if (labels.length === issue.labels.length) throw new Refusal(404, 'Label does not exist');
    return [200, labelsShape(issue.touch({ labels }))];
  },

  'issues/get-label'({ repository, params }) {
    if (!repository.label(params.name)) throw notFound();
    return [200, labelShape(repository, repository.label(params.name))];
  },

  'issues/create-label'({ repository, body, may }) {
    if (!may('write')) throw notFound();
    if (repository.label(body.name)) throw invalid('name already_exists');
    return [201, labelShape(repository, repository.addLabel(body.name, body.color))];
  },

  'issues/add-sub-issue'(call) {
    const { issue, body, login } = call;
    const child = issueWithId(call, body.sub_issue_id);
    if (child.parent === issue || (child.parent && !body.replace_parent)) {
      throw invalid('Issue may not contain duplicate sub-issues and Sub issue may only have one parent');
    }
    checkParent(issue, child.repository, login);
    if (child.isPullRequest || lineOf(issue).includes(child)) throw invalid('Sub issue is not allowed');
    issue.addSubIssue(child);
    return [201, issueShape(issue)];
  },

  'issues/remove-sub-issue'(call) {
    requireThat(call.may('triage'));
    const child = issueWithId(call, call.body.sub_issue_id);
    if (child.parent !== call.issue) throw notFound();
    child.detach();
    return [200, issueShape(call.issue)];
  },

  'issues/add-blocked-by-dependency'(call) {
    const { issue, body, may, world } = call;
    requireThat(may('triage'));
    const blocker = issueWithId(call, body.issue_id);
    const blocking = [...world.issues.values()].filter(({ blockedBy }) => blockedBy.includes(blocker));
    if (blocking.includes(issue)) throw invalid('Target issue has already been taken');
    if (blocker.isPullRequest || blocker === issue) throw invalid('Target issue may only be another issue');
    if (issue.blockedBy.length >= 50 || blocking.length >= 50) throw invalid('An issue may have 50 dependencies');
    issue.addBlocker(blocker);
    return [201, issueShape(issue)];
  },

  'issues/remove-dependency-blocked-by'(call) {
    requireThat(call.may('triage'));
    const blocker = issueWithId(call, call.params.issue_id);
    if (!call.issue.blockedBy.includes(blocker)) throw notFound();
    call.issue.removeBlocker(blocker);
    return [200, issueShape(call.issue)];
  },

  'repos/get-collaborator-permission-level'({ repository, params, may }) {
    if (!may('write')) throw new Refusal(403, 'Must have push access to view collaborator permission.');
    const role = repository.permissionOf(params.username) ?? 'none';
    const permission = { maintain: 'write', triage: 'read' }[role] ?? role;
    const user = { ...userShape(repository.world, params.username), role_name: role };
    return [200, { permission, role_name: role, user }];
  },
};
