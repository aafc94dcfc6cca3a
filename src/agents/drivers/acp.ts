/** The Agent Client Protocol. */
import { Readable, Writable } from 'node:stream';
import {
  client,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type ClientContext,
  type LoadSessionRequest,
  type PromptRequest,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
  type ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { Turn } from '../agent';
import { AgentError, describeInput, REFUSED, type Link } from './driver';
import { parseJson } from './json-lines';

/** Where an agent departs from the protocol, or needs more than it says. */
export interface Quirks {
  /** For an agent whose own flags cannot say what is allowed. Any other request goes to the person. */
  allows?(call: ToolCallUpdate): boolean;
  /** Its arguments have named Wayfinder's server. */
  hasServer?: boolean;
  /** It ends its turn at a refusal as if it had finished. */
  stopsAtRefusal?: boolean;
  /** It reports a failure as a last piece of text that begins so. */
  errorPrefix?: string;
  /** Its own notices come as pieces of text that begin so, and are no part of the message around them. */
  noticePrefix?: string;
  /** What the tokens in the reply to a prompt are of, if not of that prompt. Only a turn's total is shown. */
  tokensOf?(version: string): 'prompt' | 'process' | 'other';
}

/** An agent that keeps asking for what is refused must come to an end. */
const MOST_PROMPTS = 4;
const STATES = { pending: 'running', in_progress: 'running', completed: 'done', failed: 'failed' } as const;
const VERBS: Record<string, string> = { read: 'Read', edit: 'Edit', delete: 'Delete', move: 'Move', execute: 'Run' };
const tokensSchema = z.object({ usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }) });

function titleOf({ title, name, kind, locations }: ToolCallUpdate): string {
  const [said, path] = [title ?? name ?? 'a tool', kind === 'execute' ? undefined : locations?.[0]?.path];
  const subject = path && (!said.includes(path.split(/[/\\]/).at(-1) ?? '') || said === name) ? path : said;
  const verb = VERBS[kind ?? ''];
  return verb ? `${verb}: ${subject}` : said;
}

function contentOf({ content }: ToolCallUpdate): string | undefined {
  const parts = (content ?? []).flatMap((part) => {
    if (part.type === 'diff') return `${part.path}\n${part.newText}`;
    return part.type === 'content' && part.content.type === 'text' ? part.content.text : [];
  });
  return parts.join('\n') || undefined;
}

/** An agent may pass on the whole body of its provider's reply. */
function wordsOf(message: string): string {
  return (
    z.object({ error: z.object({ message: z.string() }) }).safeParse(parseJson(message)).data?.error.message ?? message
  );
}

class Conversation {
  private readonly calls = new Map<string, ToolCallUpdate>();
  /** Set as the prompt is sent. All updates before that are history. */
  private sessionId: string | undefined;
  private wasRefused = false;
  private lastPiece = '';
  private prompts = 0;

  constructor(
    private readonly link: Link,
    private readonly turn: Turn,
    private readonly quirks: Quirks,
  ) {}

  update(sessionId: string, update: SessionUpdate): void {
    const { report } = this.link;
    if (sessionId !== this.sessionId) return;
    if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD') this.link.costs(update.cost.amount);
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.lastPiece = update.content.text;
      const isNotice = this.quirks.noticePrefix !== undefined && this.lastPiece.startsWith(this.quirks.noticePrefix);
      report.text(isNotice ? 'notice' : `${this.prompts} ${update.messageId ?? ''}`, update.content.text);
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      this.lastPiece = '';
      const call = this.merged(update);
      const state = STATES[call.status ?? 'pending'];
      if (state === 'running') this.calls.set(call.toolCallId, call);
      else this.calls.delete(call.toolCallId);
      const title = call.title ? titleOf(call) : undefined;
      report.tool(call.toolCallId, { title, state, input: describeInput(call.rawInput), output: contentOf(call) });
    }
  }

  private merged(update: ToolCallUpdate): ToolCallUpdate {
    const given = Object.entries(update).filter(([, value]) => value != null);
    return { toolCallId: update.toolCallId, ...this.calls.get(update.toolCallId), ...Object.fromEntries(given) };
  }

  /** It never picks an option that lasts. */
  async permit({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const call = this.merged(toolCall);
    const [allow, refuse] = ['allow_once', 'reject_once'].map((kind) => options.find((one) => one.kind === kind));
    const detail = describeInput(call.rawInput) ?? [call.title, contentOf(call)].filter(Boolean).join('\n');
    const isAllowed = allow && (this.quirks.allows?.(call) || (await this.link.permit(titleOf(call), detail)));
    if (!isAllowed) this.wasRefused = true;
    const chosen = isAllowed ? allow : refuse;
    return { outcome: chosen ? { outcome: 'selected', optionId: chosen.optionId } : { outcome: 'cancelled' } };
  }

  private async open(agent: ClientContext, canLoad: boolean) {
    const { link, turn } = this;
    const mcpServers = this.quirks.hasServer ? [] : [{ name: 'wayfinder', ...turn.server, env: [] }];
    const place: Omit<LoadSessionRequest, 'sessionId'> = { cwd: link.directory, mcpServers };
    if (turn.resumes !== undefined) {
      try {
        if (!canLoad) throw new AgentError('It cannot resume a conversation, since it does not offer session/load.');
        const loaded = await agent.request('session/load', { ...place, sessionId: turn.resumes });
        return { ...loaded, sessionId: turn.resumes, prompt: turn.prompt };
      } catch (error) {
        if (link.startOver === undefined) throw error;
      }
    }
    return { ...(await agent.request('session/new', place)), prompt: link.startOver ?? turn.prompt };
  }

  async run(agent: ClientContext): Promise<void> {
    const { link, turn, quirks } = this;
    const hello = await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
    if (hello.protocolVersion !== PROTOCOL_VERSION)
      throw new AgentError(`It speaks version ${hello.protocolVersion} of the Agent Client Protocol, not version 1.`);
    const { sessionId, configOptions, prompt } = await this.open(agent, hello.agentCapabilities?.loadSession ?? false);
    const model = configOptions?.find(({ category }) => category === 'model');
    if (turn.model !== undefined && model && model.currentValue !== turn.model)
      await agent.request('session/set_config_option', { sessionId, configId: model.id, value: turn.model });
    await link.begin(sessionId);
    this.sessionId = sessionId;
    link.ending.addEventListener('abort', () => {
      // An agent that has gone needs no telling.
      agent.notify('session/cancel', { sessionId }).catch(() => undefined);
    });

    const tokensOf = quirks.tokensOf?.(hello.agentInfo?.version ?? '') ?? 'prompt';
    let total = { inputTokens: 0, outputTokens: 0 };
    while (++this.prompts <= MOST_PROMPTS && !link.ending.aborted) {
      const text = this.prompts === 1 ? prompt : REFUSED;
      const request: PromptRequest = { sessionId, prompt: [{ type: 'text', text }] };
      const reply = await agent.request('session/prompt', request);
      const usage = tokensOf === 'other' ? undefined : tokensSchema.safeParse(reply).data?.usage;
      if (usage) {
        const { inputTokens, outputTokens } = total;
        const sum = { inputTokens: inputTokens + usage.inputTokens, outputTokens: outputTokens + usage.outputTokens };
        link.report.usage((total = tokensOf === 'process' ? usage : sum));
      }
      if (quirks.errorPrefix && this.lastPiece.startsWith(quirks.errorPrefix)) throw new AgentError(this.lastPiece);
      const wasCutShort = this.wasRefused && (reply.stopReason === 'cancelled' || quirks.stopsAtRefusal);
      this.wasRefused = false;
      if (wasCutShort) continue;
      if (reply.stopReason === 'end_turn') return;
      throw new AgentError(`It stopped early, and gave the reason “${reply.stopReason}”.`);
    }
  }
}

export async function driveAcp(link: Link, turn: Turn, quirks: Quirks): Promise<void> {
  const conversation = new Conversation(link, turn, quirks);
  const stream = ndJsonStream(Writable.toWeb(link.input), Readable.toWeb(link.output) as ReadableStream<Uint8Array>);
  try {
    await client({ name: 'wayfinder' })
      .onNotification('session/update', ({ params }) => {
        conversation.update(params.sessionId, params.update);
      })
      .onRequest('session/request_permission', ({ params }) => conversation.permit(params))
      .connectWith(stream, (agent) => conversation.run(agent));
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const { code, message, data } = error;
    const more = z.object({ details: z.string() }).safeParse(data).data?.details;
    throw new AgentError(
      [wordsOf(message), more].filter(Boolean).join(': '),
      JSON.stringify({ status: code, message, data }),
    );
  }
}
