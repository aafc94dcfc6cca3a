import { z, type ZodType } from 'zod';
import {
  Refused,
  type NewSession,
  type NewWorkspace,
  type Runner,
  type RunnerConnection,
  type Session,
  type Workspace,
} from '../../dispatch/runner';
import type { PaseoSettings } from '../../dispatch/config';
import { digestOf } from '../../model/digest';
import { Blocked } from '../../model/errors';
import { currentBranch, git } from '../../system/git';
import { isSamePath } from '../../system/same-path';
import { findMissingSkills } from '../../agents/skills';
import { listModels } from './catalogue';
import { agentSchema, failure, pageInfoSchema, toSession, toWorkspace, workspaceSchema } from './records';
import { PaseoSocket, type Deadlines } from './socket';

export const DEFAULT_PASEO_URL = 'ws://127.0.0.1:6767/ws';

/** The same key always gives the same id, so the daemon refuses to create the session twice. */
function uuidFor(key: string): string {
  return digestOf(key).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

export function paseoRunner(
  settings: PaseoSettings,
  checkout: string,
  password: () => Promise<string | undefined>,
  deadlines?: Deadlines,
): Runner {
  return {
    // Each poll opens a connection and lists every agent of the host.
    pollMs: 5000,
    async connect() {
      const socket = await PaseoSocket.open(settings.url, await password(), deadlines);
      return new PaseoConnection(socket, settings, checkout);
    },
  };
}

class PaseoConnection implements RunnerConnection {
  readonly identity: string;
  private readonly isIdempotent: boolean;
  private readonly isLocal: boolean;
  private readonly checkout: string;

  constructor(
    private readonly socket: PaseoSocket,
    private readonly settings: PaseoSettings,
    checkout: string,
  ) {
    this.identity = `paseo:${socket.server.serverId}`;
    this.isIdempotent = socket.server.features.creationLifecycle === true;
    this.isLocal = settings.remoteCheckout === undefined;
    this.checkout = settings.remoteCheckout ?? checkout;
  }

  /** The daemon accepts any model's name, and only fails later. */
  async validate(): Promise<void> {
    const { provider, model } = this.settings;
    const models = await listModels(this.socket, provider);
    if (models.some(({ id, aliases }) => id === model || aliases?.includes(model))) return;
    throw new Blocked(
      `Paseo has no model ${model} for ${provider}. It has ${models.map(({ id }) => id).join(', ') || 'none'}.`,
    );
  }

  async sessions(): Promise<Session[]> {
    const fields = { filter: { includeArchived: true }, sort: [{ key: 'created_at', direction: 'asc' }] };
    const entries = await this.pages('fetch_agents', fields, z.object({ agent: agentSchema }));
    return entries.map(({ agent }) => toSession(agent));
  }

  async workspaces(): Promise<Workspace[]> {
    const entries = await this.pages(
      'fetch_workspaces',
      { sort: [{ key: 'name', direction: 'asc' }] },
      workspaceSchema,
    );
    const isOurs = (path: string) => (this.isLocal ? isSamePath(path, this.checkout) : path === this.checkout);
    const live = entries.filter(
      (entry) => isOurs(entry.projectRootPath) && entry.workspaceKind === 'worktree' && !entry.archivingAt,
    );
    return Promise.all(live.map((entry) => this.describe(entry)));
  }

  async hasLeftover(slug: string): Promise<boolean> {
    return this.isLocal && (await git(this.checkout, 'show-ref', '--verify', `refs/heads/${slug}`)) !== undefined;
  }

  /** On another machine the check is left to the worker. */
  missingSkills(skills: readonly string[]): Promise<string[]> {
    return findMissingSkills(this.isLocal ? skills : [], this.settings.provider, this.checkout);
  }

  async createWorkspace({ key, slug, title }: NewWorkspace): Promise<Workspace> {
    const refName = this.isLocal ? await currentBranch(this.checkout) : undefined;
    const source = {
      kind: 'worktree',
      cwd: this.checkout,
      action: 'branch-off',
      worktreeSlug: slug,
      branchName: slug,
      refName,
    };
    const keys = this.isIdempotent ? { idempotencyKey: key, workspaceId: `wks_${digestOf(key).slice(0, 16)}` } : {};
    const schema = z.object({ workspace: workspaceSchema.nullish(), ...failure });
    const { workspace, error } = await this.socket.write(
      'workspace.create.request',
      { source, title, ...keys },
      schema,
    );
    if (!workspace) throw new Error(`Paseo says: ${error ?? 'it made no workspace'}`);
    return this.describe(workspace);
  }

  async startSession({ key, workspace, title, labels, prompt }: NewSession): Promise<Session> {
    const { provider, model } = this.settings;
    const fields = {
      config: { provider, model, cwd: workspace.directory, title },
      workspaceId: workspace.id,
      labels,
      autoArchive: false,
      initialPrompt: prompt,
      clientMessageId: key,
    };
    const schema = z.object({ agent: agentSchema.nullish(), ...failure });
    // The older request refuses a key together with a prompt.
    const { agent, error } = this.isIdempotent
      ? await this.socket.write(
          'agent.create.request',
          { ...fields, idempotencyKey: key, agentId: uuidFor(key) },
          schema,
        )
      : await this.socket.write('create_agent_request', fields, schema);
    if (!agent || error) throw new Error(`Paseo says: ${error ?? 'it made no agent'}`);
    return toSession(agent);
  }

  async send(agentId: string, text: string, messageId: string): Promise<void> {
    const schema = z.object({ accepted: z.boolean(), ...failure });
    const { accepted, error } = await this.socket.write(
      'send_agent_message_request',
      { agentId, text, messageId },
      schema,
    );
    if (!accepted)
      throw new (error?.includes('outcome_unknown') ? Error : Refused)(
        `Paseo says: ${error ?? 'it did not accept the message'}`,
      );
  }

  close(): void {
    this.socket.close();
  }

  private async describe(workspace: z.infer<typeof workspaceSchema>): Promise<Workspace> {
    const { gitRuntime, workspaceDirectory: directory } = workspace;
    return toWorkspace(
      workspace,
      !gitRuntime?.currentBranch && this.isLocal && directory ? await currentBranch(directory) : undefined,
    );
  }

  private async pages<Entry>(name: string, fields: object, entry: ZodType<Entry>): Promise<Entry[]> {
    const schema = z.object({ entries: z.array(entry), pageInfo: pageInfoSchema });
    const entries: Entry[] = [];
    const cursors = new Set<string>();
    for (let cursor: string | undefined; ;) {
      const page = await this.socket.read(`${name}_request`, { ...fields, page: { limit: 200, cursor } }, schema);
      entries.push(...page.entries);
      if (!page.pageInfo.hasMore) return entries;
      if (!page.pageInfo.nextCursor || cursors.has(page.pageInfo.nextCursor))
        throw new Error('Paseo’s list did not come whole.');
      cursor = page.pageInfo.nextCursor;
      cursors.add(cursor);
    }
  }
}

export function sessionLink(identity: string, agentId: string): string {
  return `paseo://h/${encodeURIComponent(identity.replace(/^paseo:/, ''))}/agent/${encodeURIComponent(agentId)}`;
}
