/** Claude Code's `stream-json`, in both directions. */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Turn } from '../agent';
import { AgentError, describeInput, REFUSED, type Link, type Reporter } from './driver';
import { messagesIn, sendLine } from './json-lines';

const input = z.record(z.string(), z.unknown());
const block = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input }),
    z.object({
      type: z.literal('tool_result'),
      tool_use_id: z.string(),
      is_error: z.boolean().nullish(),
      content: z.union([z.string(), z.array(z.object({ text: z.string().default('') }))]).default(''),
    }),
  ])
  .optional()
  .catch(undefined);
const count = z.number().catch(0);

const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('system'), subtype: z.literal('init'), session_id: z.string() }),
  z.object({
    type: z.enum(['assistant', 'user']),
    /** Set in what a sub-agent says. */
    parent_tool_use_id: z.string().nullish(),
    message: z.object({ model: z.string().optional(), content: z.array(block) }),
  }),
  z.object({
    type: z.literal('control_request'),
    request_id: z.string(),
    request: z.object({ subtype: z.string(), tool_name: z.string().default(''), input: input.default({}) }),
  }),
  z.object({
    type: z.literal('result'),
    is_error: z.boolean(),
    result: z.string().nullish(),
    errors: z.array(z.string()).catch([]),
    api_error_status: z.unknown().optional(),
    total_cost_usd: z.number().optional(),
    usage: z
      .object({
        input_tokens: count,
        cache_creation_input_tokens: count,
        cache_read_input_tokens: count,
        output_tokens: count,
      })
      .optional(),
  }),
]);
type Message<Type> = z.infer<typeof messageSchema> & { type: Type };

function titleOf(name: string, { command, file_path, url, query, pattern }: z.infer<typeof input>): string {
  const subject = command ?? file_path ?? url ?? query ?? pattern;
  return typeof subject === 'string' ? `${name}: ${subject}` : name.replace(/^mcp__/, '').replace('__', ' ');
}

function reportBlocks(report: Reporter, { type, message, parent_tool_use_id }: Message<'assistant' | 'user'>): void {
  // It also words an error as a message, from a model of this name.
  const isSpeech = type === 'assistant' && !parent_tool_use_id && message.model !== '<synthetic>';
  for (const part of message.content) {
    if (part?.type === 'text' && isSpeech) report.text(randomUUID(), part.text);
    if (part?.type === 'tool_use')
      report.tool(part.id, { title: titleOf(part.name, part.input), input: describeInput(part.input) });
    if (part?.type === 'tool_result') {
      const output = typeof part.content === 'string' ? part.content : part.content.map(({ text }) => text).join('\n');
      report.tool(part.tool_use_id, { state: part.is_error ? 'failed' : 'done', output });
    }
  }
}

async function answer(link: Link, { request_id, request }: Message<'control_request'>): Promise<void> {
  const respond = (response: object) => {
    sendLine(link.input, { type: 'control_response', response: { request_id, ...response } });
  };
  if (request.subtype !== 'can_use_tool') {
    respond({ subtype: 'error', error: 'Wayfinder does not offer that.' });
    return;
  }
  const isAllowed = await link.permit(titleOf(request.tool_name, request.input), describeInput(request.input));
  const response = isAllowed
    ? { behavior: 'allow', updatedInput: request.input }
    : { behavior: 'deny', message: REFUSED };
  respond({ subtype: 'success', response });
}

export async function driveClaude(link: Link, { prompt }: Turn): Promise<void> {
  link.ending.addEventListener('abort', () => {
    sendLine(link.input, { type: 'control_request', request_id: randomUUID(), request: { subtype: 'interrupt' } });
  });
  sendLine(link.input, { type: 'user', message: { role: 'user', content: prompt } });
  let result: Message<'result'> | undefined;
  let [inputTokens, outputTokens] = [0, 0];
  // Work that it left in the background can lead to a further result, so this reads on until it exits.
  for await (const message of messagesIn(link.output, messageSchema)) {
    if (message.type === 'system') await link.begin(message.session_id);
    else if (message.type === 'control_request') void answer(link, message);
    else if (message.type !== 'result') reportBlocks(link.report, message);
    else {
      result = message;
      link.input.end();
      const { usage, total_cost_usd: costUsd } = message;
      if (costUsd !== undefined) link.costs(costUsd);
      if (!usage) continue;
      inputTokens += usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
      outputTokens += usage.output_tokens;
      link.report.usage({ inputTokens, outputTokens });
    }
  }
  if (!result) throw new Error('It gave no result.');
  if (result.is_error) throw new AgentError(result.result ?? result.errors.join(' '), JSON.stringify(result));
}
