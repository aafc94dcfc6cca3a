/** Stored things as the REST API shows them. */
import { isApp } from './world';

const apiUrl = (repository) => `${repository.world.url}/api/v3/repos/${repository.name}`;

export function userShape(world, login) {
  const url = `${world.url}/api/v3/users/${encodeURIComponent(login)}`;
  const links = 'avatar events followers following gists organizations received_events repos starred subscriptions';
  return {
    ...Object.fromEntries(links.split(' ').map((link) => [`${link}_url`, `${url}/${link}`])),
    id: [...login].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1e9, 7),
    node_id: `U_${login}`,
    login,
    url,
    html_url: `${world.url}/${encodeURIComponent(login)}`,
    gravatar_id: '',
    site_admin: false,
    type: isApp(login) ? 'Bot' : 'User',
  };
}

export function labelShape(repository, label) {
  return { ...briefLabelShape(repository, label), archived_at: null, archived_by: null };
}

function briefLabelShape(repository, label) {
  return {
    ...label,
    node_id: `LA_${label.id}`,
    url: `${apiUrl(repository)}/labels/${encodeURIComponent(label.name)}`,
    description: null,
    default: false,
  };
}

export function labelsShape({ repository, labels }) {
  return labels.map((name) => labelShape(repository, repository.label(name)));
}

export function issueApiUrl(issue) {
  return `${apiUrl(issue.repository)}/issues/${issue.number}`;
}

export function issueShape(issue) {
  const { repository, world } = issue;
  const url = issueApiUrl(issue);
  const assignees = issue.assignees.map((login) => userShape(world, login));
  const pull = { url, html_url: issue.url, diff_url: `${issue.url}.diff`, patch_url: `${issue.url}.patch` };
  return {
    id: issue.id,
    node_id: `I_${issue.id}`,
    number: issue.number,
    url,
    html_url: issue.url,
    repository_url: apiUrl(repository),
    comments_url: `${url}/comments`,
    events_url: `${url}/events`,
    labels_url: `${url}/labels{/name}`,
    title: issue.title,
    body: issue.body || null,
    state: issue.state,
    state_reason: issue.stateReason,
    user: userShape(world, issue.author),
    author_association: repository.associationOf(issue.author),
    labels: issue.labels.map((name) => briefLabelShape(repository, repository.label(name))),
    assignee: assignees[0] ?? null,
    assignees,
    milestone: null,
    locked: false,
    comments: issue.comments.length,
    created_at: issue.createdAt,
    updated_at: issue.updatedAt,
    closed_at: issue.state === 'closed' ? issue.updatedAt : null,
    ...(issue.isPullRequest && { pull_request: pull }),
  };
}

export function commentShape(issue, comment) {
  return {
    id: comment.id,
    node_id: `IC_${comment.id}`,
    url: `${apiUrl(issue.repository)}/issues/comments/${comment.id}`,
    html_url: `${issue.url}#issuecomment-${comment.id}`,
    issue_url: issueApiUrl(issue),
    body: comment.body,
    user: userShape(issue.world, comment.author),
    author_association: issue.repository.associationOf(comment.author),
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
  };
}
