import { holdsSlot, TICKET_LABEL } from '../../../src/dispatch/runner';

/**
 * A RunnerConnection in memory, with Paseo's traps: it takes no notice of idempotency keys, renames a slug that is
 * taken, interrupts a busy session, wakes an archived one, and is slow to list what it made when the reply was lost.
 */
export class MemoryDaemon {
  identity = 'memory';
  worktrees = [];
  agents = [];
  #newest;

  constructor(now) {
    this.now = now;
  }

  /** Leaves what was last made out of every list for a while. */
  hideNewest(ms) {
    this.#newest.visibleAt = this.now() + ms;
  }

  #listed(records) {
    return records.filter(({ visibleAt }) => visibleAt <= this.now());
  }

  get visibleAgents() {
    return this.#listed(this.agents);
  }

  agentsOf(key) {
    return this.agents.filter(({ labels }) => labels[TICKET_LABEL] === key);
  }

  /** A clean restart ends every turn. A crash leaves them looking as if they ran. */
  restart(isClean) {
    for (const agent of this.agents.filter(holdsSlot)) agent.state = isClean ? 'idle' : 'stalled';
  }

  validate = async () => {};
  close = () => {};
  missingSkills = async () => [];
  hasLeftover = async () => false;
  sessions = async () => this.visibleAgents.map(asSession);
  workspaces = async () => this.#listed(this.worktrees).map((worktree) => ({ ...worktree }));

  createWorkspace = async ({ slug: asked }) => {
    const earlier = this.worktrees.filter((worktree) => worktree.asked === asked).length;
    const slug = earlier > 0 ? `${asked}-${earlier}` : asked;
    const id = `workspace-${this.worktrees.length + 1}`;
    this.worktrees.push((this.#newest = { id, asked, slug, branch: slug, directory: `/trees/${slug}`, visibleAt: 0 }));
    return { ...this.#newest };
  };

  startSession = async ({ workspace, labels, prompt }) => {
    const id = `agent-${this.agents.length + 1}`;
    this.#newest = { id, workspaceId: workspace.id, labels, state: 'running', prompts: [prompt], visibleAt: 0 };
    this.agents.push(this.#newest);
    return asSession(this.#newest);
  };

  send = async (sessionId, text) => {
    const agent = this.agents.find(({ id }) => id === sessionId);
    agent.state = 'running';
    agent.prompts.push(text);
  };
}

const asSession = ({ id, workspaceId, labels, state }) => ({ id, workspaceId, labels, state });
