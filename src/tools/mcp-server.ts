import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';
import { Blocked, messageOf } from '../model/errors';
import { GUIDES, SERVER_INSTRUCTIONS } from '../model/instructions';
import type { Call, InputSpec, Operation, Services } from './operation';

/** A person may take their time. */
const ANSWER_WITHIN_MS = 30 * 60_000;
const CLAIM_INPUTS = ['map', 'ticket', 'token', 'dispatch'];
const ANOTHER = 'user_asked_for_another';

type Arguments = Parameters<Operation['run']>[0];

function schemaOf({ about, kind, required }: InputSpec) {
  const schema = (kind === 'flag' ? z.boolean() : kind === 'list' ? z.array(z.string()) : z.string()).describe(about);
  return required ? schema : schema.optional();
}

function personAsker({ server }: McpServer): Call['askPerson'] {
  if (!server.getClientCapabilities()?.elicitation) return undefined;
  return async (message, proposed) => {
    const properties = {
      accept: { type: 'boolean', title: 'I accept this' },
      ...(proposed !== undefined && {
        answer: { type: 'string', title: 'Your answer, in your words', default: proposed },
      }),
    } as const;
    const asked = server.elicitInput(
      { message, requestedSchema: { type: 'object', properties, required: ['accept'] } },
      { timeout: ANSWER_WITHIN_MS },
    );
    // Clients with nobody at them decline or cancel by themselves, so only a filled-in form is a person's word.
    const { action, content } = await asked.catch(() => ({ action: 'cancel', content: undefined }));
    if (action !== 'accept' || typeof content?.accept !== 'boolean') return undefined;
    return {
      accepts: content.accept,
      answer: typeof content.answer === 'string' && content.answer !== proposed ? content.answer.trim() : undefined,
    };
  };
}

/** One invocation of the protocol charts, or works one ticket. A connection is held to that unless the user asks for more. */
class Invocation {
  private spentOn: string | undefined;

  check({ step }: Operation, input: Arguments): void {
    if (step !== 'claim' || this.spentOn === undefined || input[ANOTHER] || input.renew) return;
    throw new Blocked(
      `This connection has already ${this.spentOn}. Stop and report to the user. Only if they have asked for another ticket, claim again with ${ANOTHER}: true.`,
    );
  }

  note({ step }: Operation, input: Arguments): void {
    if (step === 'claim') this.spentOn = 'claimed a ticket';
    else if (step === 'outcome') this.spentOn = 'worked a ticket';
    else if (step === 'chart' && !input.preview) this.spentOn = 'charted a map';
  }
}

/** Serves the operations on standard input and output. With `dispatch`, only those about that worker's own ticket. */
export async function serve(
  operations: Record<string, Operation>,
  services: Services,
  version: string,
  dispatch: string | undefined,
): Promise<void> {
  const server = new McpServer({ name: 'wayfinder', version }, { instructions: SERVER_INSTRUCTIONS });
  const invocation = new Invocation();
  let queue: Promise<unknown> = Promise.resolve();
  const run = async (operation: Operation, input: Arguments) => {
    try {
      invocation.check(operation, input);
      const given = Object.fromEntries(
        Object.entries({ ...input, dispatch }).filter(([key, value]) => key in operation.inputs && value !== undefined),
      );
      const reply = await operation.run(given, { services, say: () => undefined, askPerson: personAsker(server) });
      invocation.note(operation, input);
      return { content: [{ type: 'text' as const, text: JSON.stringify(reply.compact?.() ?? reply.json) }] };
    } catch (error) {
      return {
        isError: true,
        content: [{ type: 'text' as const, text: JSON.stringify({ outcome: 'BLOCKED', reason: messageOf(error) }) }],
      };
    }
  };

  for (const [name, operation] of Object.entries(operations)) {
    if (operation.commandLineOnly || (dispatch !== undefined && !('dispatch' in operation.inputs))) continue;
    const inputs = Object.entries(operation.inputs).filter(([key]) =>
      dispatch === undefined ? key !== 'dispatch' : !CLAIM_INPUTS.includes(key),
    );
    if (operation.step === 'claim')
      inputs.push([ANOTHER, { about: 'True only if the user has asked for one more ticket', kind: 'flag' }]);
    const inputSchema = z.strictObject(Object.fromEntries(inputs.map(([key, spec]) => [key, schemaOf(spec)])));
    const about = {
      description: operation.summary,
      inputSchema,
      annotations: { readOnlyHint: operation.readOnly === true },
    };
    // One at a time, or two claims sent together would both pass as the first.
    server.registerTool(
      name.replaceAll('-', '_'),
      about,
      (input) => (queue = queue.then(() => run(operation, input as Arguments))) as ReturnType<typeof run>,
    );
  }
  for (const [name, { description, text }] of Object.entries(GUIDES)) {
    server.registerPrompt(name, { description }, () => ({
      messages: [{ role: 'user', content: { type: 'text', text } }],
    }));
  }
  await server.connect(new StdioServerTransport());
  await new Promise((resolve) => process.stdin.once('end', resolve));
  await server.close();
}
