/** What the fake GitHub stores, and the direct way to seed and inspect it. Nothing here checks a permission. */
const RANKS = ['read', 'triage', 'write', 'maintain', 'admin'];
const REFERENCE = /(?:([\w.-]+\/[\w.-]+)(?:#|\/issues\/)|(?<![\w/])#)(\d+)/g;

export const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();

export const isApp = (login) => login?.endsWith('[bot]') === true;

export class World {
  url = '';
  tokens = new Map();
  repositories = [];
  issues = new Map();
  // Past 32 bits, as on GitHub, and never equal to an issue's number.
  #lastId = 4_000_000_000;
  #clock = Date.UTC(2026, 0, 1);

  nextId() {
    return ++this.#lastId;
  }

  /** A second later each time, so that order never depends on the machine's speed. */
  now() {
    return new Date((this.#clock += 1000)).toISOString().replace('.000', '');
  }

  wait(minutes) {
    this.#clock += minutes * 60_000;
  }

  /** Returns the token. One login may have several. One that ends in `[bot]` is an App's. */
  addUser(login, token = `token-${login}-${this.tokens.size}`) {
    this.tokens.set(token, login);
    return token;
  }

  revoke(token) {
    this.tokens.delete(token);
  }

  /** `permissions` maps a login to read, triage, write, maintain or admin. `members` are only in the organisation. */
  addRepository(name, { permissions = {}, members = [], isPrivate = false, hasIssues = true } = {}) {
    const repository = new Repository(this, { name, permissions, members, isPrivate, hasIssues });
    this.repositories.push(repository);
    return repository;
  }

  /** A former name leads to the repository until another one takes it. */
  repository(name) {
    return (
      this.repositories.find((repository) => sameName(repository.name, name)) ??
      this.repositories.find(({ formerNames }) => formerNames.some((former) => sameName(former, name)))
    );
  }
}

class Repository {
  formerNames = [];
  labels = [];
  /** By number: an issue, or `{ deleted }` or `{ movedTo }` where one used to be. */
  slots = new Map();

  constructor(world, settings) {
    Object.assign(this, settings, { id: world.nextId() });
    Object.defineProperty(this, 'world', { value: world });
  }

  get url() {
    return `${this.world.url}/${this.name}`;
  }

  get owner() {
    return this.name.split('/')[0];
  }

  get issues() {
    return [...this.slots.values()].filter((slot) => slot instanceof Issue);
  }

  issue(number) {
    const slot = this.slots.get(Number(number));
    return slot instanceof Issue ? slot : undefined;
  }

  titled(title) {
    return this.issues.find((issue) => issue.title === title);
  }

  permissionOf(login) {
    return this.permissions[login] ?? (this.owner === login ? 'admin' : this.isPrivate ? undefined : 'read');
  }

  allows(login, permission) {
    return RANKS.indexOf(this.permissionOf(login)) >= RANKS.indexOf(permission);
  }

  associationOf(login) {
    if (login === this.owner) return 'OWNER';
    if (isApp(login)) return 'NONE';
    return this.members.includes(login) ? 'MEMBER' : login in this.permissions ? 'COLLABORATOR' : 'NONE';
  }

  label(name) {
    return this.labels.find((label) => sameName(label.name, name));
  }

  addLabel(name, color = 'ededed') {
    if (!this.label(name)) this.labels.push({ id: this.world.nextId(), name, color });
    return this.label(name);
  }

  /** Takes `title`, `body`, `author`, `labels`, `assignees`, `parent`, `blockedBy`, `closed` (a reason), `isPullRequest`. */
  addIssue({ parent, closed, labels = [], blockedBy = [], ...fields }) {
    const author = Object.keys(this.permissions)[0] ?? this.owner;
    const issue = new Issue(this, { author, ...fields, blockedBy: [...blockedBy] });
    issue.addLabels(...labels);
    parent?.addSubIssue(issue);
    if (closed) issue.close(closed);
    return issue;
  }

  rename(name) {
    this.formerNames.push(this.name);
    this.name = name;
  }
}

class Issue {
  body = '';
  state = 'open';
  stateReason = null;
  labels = [];
  assignees = [];
  comments = [];
  subIssues = [];
  /** Each is `{ type, createdAt }`, with the GraphQL name of its type. */
  events = [];
  /** Every version of the body, oldest first, once it has been edited. */
  versions = [];
  /** The issues that have ever mentioned this one: GitHub keeps the event when the text is edited away. */
  mentionedBy = new Set();

  constructor(repository, fields) {
    const { world } = repository;
    Object.defineProperty(this, 'world', { value: world });
    Object.assign(this, fields, { id: world.nextId(), createdAt: world.now() });
    this.updatedAt = this.createdAt;
    world.issues.set(this.id, this);
    this.#enter(repository);
    this.#mention(this.body);
  }

  get url() {
    return `${this.repository.url}/${this.isPullRequest ? 'pull' : 'issues'}/${this.number}`;
  }

  /** Changes to sub-issues and dependencies do not come through here, so they leave `updatedAt` as it was. */
  touch(fields = {}) {
    return Object.assign(this, fields, { updatedAt: this.world.now() });
  }

  edit(body, editor = this.author) {
    this.#mention(body);
    if (this.versions.length === 0)
      this.versions.push({ body: this.body, editor: this.author, editedAt: this.createdAt });
    const editedAt = this.world.now();
    this.versions.push({ body, editor, editedAt });
    return this.touch({ body, editor, lastEditedAt: editedAt });
  }

  close(stateReason = 'completed', duplicateOf = undefined) {
    return this.touch({ state: 'closed', stateReason, duplicateOf, closedAt: this.#record('ClosedEvent') });
  }

  reopen() {
    this.#record('ReopenedEvent');
    return this.touch({ state: 'open', stateReason: 'reopened', duplicateOf: undefined, closedAt: undefined });
  }

  addLabels(...names) {
    const known = names.map((name) => this.repository.addLabel(name).name);
    return this.touch({ labels: [...new Set([...this.labels, ...known])] });
  }

  addComment(body, author = this.author) {
    const createdAt = this.world.now();
    const comment = { id: this.world.nextId(), body, author, createdAt, updatedAt: createdAt };
    this.touch().comments.push(comment);
    this.#mention(body);
    return comment;
  }

  editComment(comment, body) {
    return Object.assign(comment, { body, updatedAt: this.world.now() });
  }

  deleteComment(comment) {
    this.touch({ comments: this.comments.filter((other) => other !== comment) });
  }

  addSubIssue(child) {
    child.detach();
    child.parent = this;
    this.subIssues.push(child);
  }

  detach() {
    if (!this.parent) return;
    this.#record('ParentIssueRemovedEvent');
    this.parent.subIssues = this.parent.subIssues.filter((child) => child !== this);
    this.parent = undefined;
  }

  addBlocker(blocker) {
    this.blockedBy.push(blocker);
  }

  removeBlocker(blocker) {
    if (this.blockedBy.includes(blocker)) this.#record('BlockedByRemovedEvent', { blocker });
    this.blockedBy = this.blockedBy.filter((other) => other !== blocker);
  }

  /** It keeps its id and links, and the labels that the other repository has too. */
  transfer(repository) {
    this.repository.slots.set(this.number, { movedTo: this });
    this.labels = this.labels.filter((name) => repository.label(name));
    this.#enter(repository);
  }

  delete() {
    this.repository.slots.set(this.number, { deleted: true });
    this.world.issues.delete(this.id);
    this.detach();
    for (const child of this.subIssues) child.detach();
    for (const other of this.world.issues.values()) {
      other.blockedBy = other.blockedBy.filter((blocker) => blocker !== this);
      other.mentionedBy.delete(this);
    }
  }

  #record(type, more = {}) {
    const createdAt = this.world.now();
    this.events.push({ type, createdAt, ...more });
    return createdAt;
  }

  #enter(repository) {
    this.repository = repository;
    this.number = repository.slots.size + 1;
    repository.slots.set(this.number, this);
  }

  #mention(text) {
    for (const [, name, number] of text.matchAll(REFERENCE)) {
      const target = (name ? this.world.repository(name) : this.repository)?.issue(number);
      if (target !== this) target?.mentionedBy.add(this);
    }
  }
}
