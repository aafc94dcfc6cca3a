import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import type { ZodType } from 'zod';

export function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Lines of any other shape are passed over, since each release of an agent adds some. */
export async function* messagesIn<Message>(output: Readable, schema: ZodType<Message>): AsyncGenerator<Message> {
  for await (const line of createInterface({ input: output, crlfDelay: Infinity })) {
    const { success, data } = schema.safeParse(parseJson(line));
    if (success) yield data;
  }
}

export function sendLine(input: Writable, message: object): void {
  input.write(`${JSON.stringify(message)}\n`);
}
