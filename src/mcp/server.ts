import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';
import type { Progress } from '../app/plans';
import { findTalk } from '../cli/commands/claimed';
import { questionShape } from '../model/conversation';
import { Blocked, messageOf } from '../model/errors';
import { GUIDES, SERVER_INSTRUCTIONS, WORKER_SERVER_INSTRUCTIONS } from '../model/instructions';
import { STAGE_KEYS, STAGES, type Stage } from '../model/stages';
import { DOCUMENT_SCHEMAS } from './document-schemas';
import { ANOTHER, Invocation } from './invocation';
import { withProgress, type ProgressNote } from './progress';
import {
  map as MAP,
  type Arguments,
  type Call,
  type InputSpec,
  type Command,
  type Services,
} from '../cli/commands/command';

/** A person may take their time. */
const ANSWER_WITHIN_MS = 30 * 60_000;
const CLAIM_INPUTS = ['map', 'ticket', 'token', 'dispatch'];

function schemaOf(key: string, { about, kind, required }: InputSpec) {
  // A union's error names no field, so a document is only advertised here, and checked by its reader.
  if (kind === 'document') return z.unknown().meta({ description: about, anyOf: DOCUMENT_SCHEMAS[key] });
  const schema = (kind === 'flag' ? z.boolean() : kind === 'list' ? z.array(z.string()) : z.string()).describe(about);
  return required ? schema : schema.optional();
}

/** Any map may be on GitHub, so every tool may reach beyond this machine and bring back other people's words. */
function annotationsOf({ readOnly = false, onlyAdds = false, idempotent = false }: Command) {
  return {
    readOnlyHint: readOnly,
    destructiveHint: !readOnly && !onlyAdds,
    idempotentHint: readOnly || idempotent,
    openWorldHint: true,
  };
}

const reply = (json: object, isError: boolean) => ({
  isError,
  content: [{ type: 'text' as const, text: JSON.stringify(json) }],
});

/** The question is withdrawn with its call, or it would hold up every later write on the connection. */
function personAsker({ server }: McpServer, signal: AbortSignal): Call['askPerson'] {
  if (!server.getClientCapabilities()?.elicitation) return undefined;
  return async (message, proposed, ticks = []) => {
    const boxes = ticks.map((title, at) => [`keep_${at + 1}`, { type: 'boolean', title }] as const);
    const properties = {
      accept: { type: 'boolean', title: 'I accept this' },
      ...(proposed !== undefined && {
        answer: { type: 'string' as const, title: 'Your answer, in your words', default: proposed },
      }),
      ...Object.fromEntries(boxes),
    } as const;
    const asked = server.elicitInput(
      { message, requestedSchema: { type: 'object', properties, required: ['accept'] } },
      { timeout: ANSWER_WITHIN_MS, signal },
    );
    // Clients with nobody at them decline or cancel by themselves, so only a filled-in form is a person's word.
    const { action, content } = await asked.catch(() => ({ action: 'cancel', content: undefined }));
    if (action !== 'accept' || typeof content?.accept !== 'boolean') return undefined;
    const marks = boxes.map(([key]) => content[key]);
    return {
      accepts: content.accept,
      ticked: marks.some((mark) => mark !== undefined)
        ? marks.flatMap((mark, at) => (mark === true ? at : []))
        : undefined,
      answer: typeof content.answer === 'string' && content.answer !== proposed ? content.answer.trim() : undefined,
    };
  };
}

type Served = 'anyone' | 'ticket' | 'chart' | Stage;

const INSTRUCTIONS: Partial<Record<Served, string>> = {
  anyone: SERVER_INSTRUCTIONS,
  ticket: WORKER_SERVER_INSTRUCTIONS,
};

const DRAFT_PROMPTS = {
  spec: 'Draft the spec of a map, from its brief',
  tickets: 'Cut a spec into build tickets, each with the decisions that bind it',
};

async function servedTo(dispatch: string | undefined, services: Services): Promise<Served> {
  if (dispatch === undefined) return 'anyone';
  const talk = (await findTalk(dispatch, services))?.record.talk;
  return talk?.kind === 'draft' ? talk.stage : (talk?.kind ?? 'ticket');
}

function isServed({ commandLineOnly, onlyInSession, drafts, inputs }: Command, served: Served): boolean {
  if (commandLineOnly) return false;
  if (drafts) return served === 'anyone' || served === drafts;
  if (onlyInSession) return served === onlyInSession || (served !== 'anyone' && onlyInSession === 'any');
  return served === 'anyone' || (served === 'ticket' && 'dispatch' in inputs);
}

/** Serves the commands on standard input and output. With `dispatch`, only those about that worker's own ticket. */
export async function serve(
  commands: Record<string, Command>,
  services: Services,
  version: string,
  dispatch: string | undefined,
): Promise<void> {
  const served = await servedTo(dispatch, services);
  const server = new McpServer({ name: 'wayfinder', version }, { instructions: INSTRUCTIONS[served] });
  const invocation = new Invocation();
  let queue: Promise<unknown> = Promise.resolve();
  const run = async (command: Command, input: Arguments, signal: AbortSignal, progress?: Progress) => {
    try {
      signal.throwIfAborted();
      invocation.check(command, input);
      const given = Object.fromEntries(
        Object.entries({ ...input, dispatch }).filter(([key, value]) => key in command.inputs && value !== undefined),
      );
      const askPerson = personAsker(server, signal);
      const result = await command.run(given, { services, say: () => undefined, askPerson, progress });
      invocation.note(command, input, result);
      return reply(result.compact?.() ?? result.json, result.failed === true);
    } catch (error) {
      return reply({ outcome: error instanceof Blocked ? error.outcome : 'BLOCKED', reason: messageOf(error) }, true);
    }
  };

  for (const [name, command] of Object.entries(commands)) {
    if (!isServed(command, served)) continue;
    const inputs = Object.entries(command.inputs).filter(([key]) =>
      // A worker may read any ticket of its map.
      dispatch === undefined
        ? key !== 'dispatch'
        : !CLAIM_INPUTS.includes(key) || (command.readOnly && key === 'ticket'),
    );
    if (command.step === 'claim')
      inputs.push([ANOTHER, { about: 'True only if the user has asked for one more ticket', kind: 'flag' }]);
    // A question's parts are the tool's own arguments, where the command line takes them as one packet.
    const isAsking = command.inputs.question?.kind === 'document';
    const shape = isAsking
      ? questionShape
      : Object.fromEntries(inputs.map(([key, spec]) => [key, schemaOf(key, spec)]));
    const inputSchema = z.strictObject(shape);
    const about = { description: command.summary, inputSchema, annotations: annotationsOf(command) };
    server.registerTool(name.replaceAll('-', '_'), about, (given, { signal, _meta, sendNotification }) => {
      const input = isAsking ? { question: given } : given;
      const inTurn = (progress?: Progress) => {
        if (command.readOnly) return run(command, input as Arguments, signal, progress);
        // One at a time, or two claims sent together would both pass as the first.
        const turn = queue.then(() => run(command, input as Arguments, signal, progress));
        queue = turn;
        return turn;
      };
      const progressToken = _meta?.progressToken;
      if (progressToken === undefined) return inTurn();
      const send = (note: ProgressNote) => {
        const params = { progressToken, ...note };
        // A client that has gone must not stop a write halfway.
        sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
      };
      return withProgress(send, inTurn);
    });
  }
  for (const [name, { description, text }] of Object.entries(GUIDES)) {
    server.registerPrompt(name, { description }, () => ({
      messages: [{ role: 'user', content: { type: 'text', text } }],
    }));
  }
  for (const stage of served === 'anyone' ? STAGE_KEYS : []) {
    const argsSchema = { map: z.string().describe(MAP.about) };
    server.registerPrompt(STAGES[stage].name, { description: DRAFT_PROMPTS[stage], argsSchema }, async ({ map }) => {
      const text = await (await import('../cli/commands/drafting')).promptFor(stage, map, services);
      return { messages: [{ role: 'user', content: { type: 'text', text } }] };
    });
  }
  await server.connect(new StdioServerTransport());
  await new Promise((resolve) => process.stdin.once('end', resolve));
  await server.close();
}
