/** The JSON-RPC of `codex app-server`. Unlike `codex exec`, it can ask for permission. */
import { z } from 'zod';
import type { Turn } from '../agent';
import { AgentError, describeInput, type Link, type ToolCall } from './driver';
import { messagesIn, sendLine } from './json-lines';

const text = z.string().nullish().catch(undefined);
const failure = z.looseObject({ message: z.string() });
const itemSchema = z.object({
  type: z.string(),
  id: z.string(),
  status: text,
  text,
  command: text,
  aggregatedOutput: text,
  query: text,
  server: text,
  tool: text,
  arguments: z.unknown().optional(),
  changes: z.array(z.object({ path: z.string(), diff: text })).catch([]),
  result: z
    .object({ content: z.array(z.object({ text })) })
    .nullish()
    .catch(undefined),
  error: failure.nullish().catch(undefined),
});
type Item = z.infer<typeof itemSchema>;

const paramsSchema = z.object({
  threadId: text,
  turnId: text,
  itemId: text,
  delta: text,
  command: text,
  reason: text,
  message: text,
  item: itemSchema.optional().catch(undefined),
  turn: z.object({ id: z.string(), status: z.string(), error: failure.nullish() }).optional(),
  tokenUsage: z.object({ last: z.object({ inputTokens: z.number(), outputTokens: z.number() }) }).optional(),
  _meta: z.object({ codex_approval_kind: text, tool_params: z.unknown().optional() }).nullish(),
});
type Params = z.infer<typeof paramsSchema>;

const messageSchema = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: paramsSchema.catch({}),
  result: z.object({ thread: z.object({ id: z.string() }).optional() }).nullish(),
  error: failure.optional(),
});
type Message = z.infer<typeof messageSchema>;

function toolCallOf(item: Item): ToolCall | undefined {
  const { type, command, changes, server, tool } = item;
  if (type === 'commandExecution')
    return { title: `Run: ${command ?? ''}`, input: command ?? undefined, output: item.aggregatedOutput ?? undefined };
  if (type === 'webSearch') return { title: `Search: ${item.query ?? ''}` };
  if (type === 'fileChange') {
    const input = changes.map(({ path, diff }) => `${path}\n${diff ?? ''}`).join('\n');
    return { title: `Edit: ${changes.map(({ path }) => path).join(', ')}`, input };
  }
  if (type !== 'mcpToolCall') return undefined;
  const output = item.error?.message ?? item.result?.content.map((part) => part.text).join('\n');
  return { title: `${server ?? ''} ${tool ?? ''}`, input: describeInput(item.arguments), output };
}

class Thread {
  private readonly messages: AsyncGenerator<Message>;
  /** A request to change files names only its item. */
  private readonly running = new Map<string, ToolCall>();
  private readonly streamed = new Set<string>();
  private readonly usage = { inputTokens: 0, outputTokens: 0 };
  private lastId = 0;
  private threadId: string | undefined;
  private turn: Params['turn'];

  constructor(private readonly link: Link) {
    this.messages = messagesIn(link.output, messageSchema);
  }

  async request(method: string, params: object): Promise<Message['result']> {
    const id = ++this.lastId;
    sendLine(this.link.input, { id, method, params });
    for (;;) {
      const message = await this.next();
      if (message.method !== undefined || message.id !== id) continue;
      if (message.error) throw new AgentError(message.error.message);
      return message.result;
    }
  }

  async prompt(threadId: string, prompt: string): Promise<void> {
    this.threadId = threadId;
    this.link.ending.addEventListener('abort', () => {
      const params = { threadId, turnId: this.turn?.id };
      sendLine(this.link.input, { id: ++this.lastId, method: 'turn/interrupt', params });
    });
    await this.request('turn/start', { threadId, input: [{ type: 'text', text: prompt }] });
    while (!this.turn || this.turn.status === 'inProgress') await this.next();
    const { status, error } = this.turn;
    if (status !== 'completed') throw new AgentError(error?.message ?? `It was ${status}.`, JSON.stringify(error));
  }

  private async next(): Promise<Message> {
    const next = await this.messages.next();
    if (next.done) throw new Error('It gave no result.');
    const { id, method, params } = next.value;
    if (method === undefined) return next.value;
    if (id === undefined) this.notice(method, params);
    else
      void this.answer(method, params).then((result) => {
        const error = {
          code: -32601,
          message: 'Wayfinder does not offer that. To ask the person, use its tool `ask`.',
        };
        sendLine(this.link.input, result ? { id, result } : { id, error });
      });
    return next.value;
  }

  private notice(method: string, { threadId, turnId, turn, item, itemId, delta, tokenUsage }: Params): void {
    const { report } = this.link;
    const call = item && toolCallOf(item);
    const isOver = method === 'item/completed';
    if (call && isOver) this.running.delete(item.id);
    else if (call) this.running.set(item.id, call);
    // A sub-agent has a thread of its own.
    if (threadId !== this.threadId) return;
    if (method === 'turn/started' || method === 'turn/completed') this.turn = turn;
    else if (method === 'item/agentMessage/delta' && itemId && delta) {
      this.streamed.add(itemId);
      report.text(itemId, delta);
    } else if (call) {
      const ended = item.status === 'failed' || item.status === 'declined' ? 'failed' : 'done';
      report.tool(item.id, { ...call, state: isOver ? ended : 'running' });
    } else if (isOver && item?.type === 'agentMessage' && !this.streamed.has(item.id))
      report.text(item.id, item.text ?? '');
    else if (tokenUsage && this.turn && turnId === this.turn.id) {
      this.usage.inputTokens += tokenUsage.last.inputTokens;
      this.usage.outputTokens += tokenUsage.last.outputTokens;
      report.usage(this.usage);
    }
  }

  private async answer(
    method: string,
    { itemId, command, reason, message, _meta }: Params,
  ): Promise<object | undefined> {
    const decide = async (title: string, detail: string | undefined) =>
      (await this.link.permit(title, [reason, detail].filter(Boolean).join('\n\n'))) ? 'accept' : 'decline';
    if (method === 'item/commandExecution/requestApproval' || method === 'item/fileChange/requestApproval') {
      const call = command ? { title: `Run: ${command}`, input: command } : this.running.get(itemId ?? '');
      return { decision: await decide(call?.title ?? 'Act outside its sandbox', call?.input) };
    }
    // This would last for the whole turn. Granted nothing, it has to ask for each command.
    if (method === 'item/permissions/requestApproval') return { permissions: {}, scope: 'turn' };
    if (method !== 'mcpServer/elicitation/request') return undefined;
    const isApproval = _meta?.codex_approval_kind === 'mcp_tool_call';
    const action = isApproval ? await decide(message ?? 'Use a tool', describeInput(_meta.tool_params)) : 'decline';
    return { action, content: null, _meta: null };
  }
}

/** `limits` are given again on resuming, since a thread remembers those of its last turn. */
export async function driveCodex(link: Link, turn: Turn, limits: object): Promise<void> {
  const server = new Thread(link);
  await server.request('initialize', { clientInfo: { name: 'wayfinder', version: '1' } });
  sendLine(link.input, { method: 'initialized' });
  const settings = { ...limits, model: turn.model };
  let { prompt } = turn;
  let opened: Message['result'];
  if (turn.resumes !== undefined) {
    try {
      const again = { threadId: turn.resumes, cwd: link.directory, excludeTurns: true };
      opened = await server.request('thread/resume', { ...settings, ...again });
    } catch (error) {
      if (!(error instanceof AgentError) || link.startOver === undefined) throw error;
      prompt = link.startOver;
    }
  }
  const id = (opened ?? (await server.request('thread/start', settings)))?.thread?.id;
  if (id === undefined) throw new AgentError('It named no thread.');
  await link.begin(id);
  await server.prompt(id, prompt);
}
