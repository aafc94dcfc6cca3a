import { randomUUID } from 'node:crypto';
import WebSocket from 'ws';
import { z, type ZodType } from 'zod';
import { Refused } from '../../dispatch/runner';
import { Blocked } from '../../model/errors';

export interface Deadlines {
  connectMs: number;
  readMs: number;
  writeMs: number;
}

/** The daemon itself gives a turn a minute to start. */
export const DEADLINES: Deadlines = { connectMs: 15_000, readMs: 60_000, writeMs: 150_000 };

const frameSchema = z.object({
  type: z.literal('session'),
  message: z.object({
    type: z.string(),
    payload: z.looseObject({ requestId: z.string().optional(), status: z.unknown().optional() }),
  }),
});
const serverSchema = z.object({
  serverId: z.string(),
  version: z.string().nullish(),
  features: z.record(z.string(), z.unknown()).default({}),
});
const rpcErrorSchema = z.object({ error: z.string(), code: z.string().optional() });
type Message = z.infer<typeof frameSchema>['message'];

const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const CLOSE_CODES: Record<number, string> = {
  4401: 'it needs a password, or the one given is wrong',
  4002: 'it did not accept our greeting',
  4003: 'it speaks another version of the protocol',
};

/** A proxy's token may be in the query. */
export const shownUrl = (url: string) => url.replace(/\?.*/, '');

/** One connection to a Paseo daemon. It never reconnects, since a write that is repeated may be done twice. */
export class PaseoSocket {
  private readonly listeners = new Set<(message: Message | Error) => void>();
  private ended: Error | undefined;
  server!: z.infer<typeof serverSchema>;

  private constructor(
    private readonly socket: WebSocket,
    private readonly url: string,
    private readonly deadlines: Deadlines,
    password: string | undefined,
  ) {
    socket.on('message', (data: Buffer) => {
      const frame = frameSchema.safeParse(parseJson(data.toString()));
      if (!frame.success) return;
      const { payload } = frame.data.message;
      // The daemon's errors go into the log and the ledger.
      if (password && typeof payload.error === 'string') payload.error = payload.error.replaceAll(password, '…');
      this.announce(frame.data.message);
    });
    socket.on('error', (error: NodeJS.ErrnoException) => {
      this.end(error.code === 'ECONNREFUSED' ? 'nothing is listening there' : error.message);
    });
    socket.on('close', (code) => {
      this.end(CLOSE_CODES[code] ?? 'the connection closed');
    });
  }

  static async open(url: string, stored: string | undefined, deadlines = DEADLINES): Promise<PaseoSocket> {
    const password = stored ?? process.env.PASEO_WAYFINDER_PASSWORD;
    // Older daemons only take the password as a subprotocol, which cannot hold every password.
    const protocols = password && HTTP_TOKEN.test(password) ? [`paseo.bearer.${password}`] : [];
    const socket = new WebSocket(url, protocols, { handshakeTimeout: deadlines.connectMs });
    const connection = new PaseoSocket(socket, shownUrl(url), deadlines, password);
    const hello = {
      type: 'hello',
      clientId: randomUUID(),
      clientType: 'cli',
      protocolVersion: 1,
      // Paseo's version, not ours: a low one makes the daemon hide most providers' agents.
      appVersion: '0.10.0',
      ...(password ? { auth: { kind: 'password', password } } : {}),
      capabilities: {
        all_providers: true,
        hello_rejection: true,
        selective_agent_timeline: true,
        explicit_event_subscriptions: true,
      },
    };
    socket.on('open', () => {
      socket.send(JSON.stringify(hello));
    });
    try {
      const greeting = await connection.next(
        ({ type, payload }) => type === 'status' && payload.status === 'server_info',
        deadlines.connectMs,
      );
      connection.server = serverSchema.parse(greeting.payload);
      return connection;
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  read<Reply>(type: string, fields: object, schema: ZodType<Reply>): Promise<Reply> {
    return this.request(type, fields, schema, this.deadlines.readMs);
  }

  write<Reply>(type: string, fields: object, schema: ZodType<Reply>): Promise<Reply> {
    return this.request(type, fields, schema, this.deadlines.writeMs);
  }

  /** Waits for the reply to this request. Other frames, and fields that `schema` lacks, are ignored. */
  private async request<Reply>(type: string, fields: object, schema: ZodType<Reply>, waitMs: number): Promise<Reply> {
    if (this.ended) throw new Refused(this.ended.message);
    const requestId = randomUUID();
    const replyType = type === 'create_agent_request' ? 'status' : type.replace(/request$/, 'response');
    const answers = (message: Message) =>
      message.payload.requestId === requestId && (message.type === replyType || message.type === 'rpc_error');
    const answer = this.next(answers, waitMs);
    this.socket.send(JSON.stringify({ type: 'session', message: { type, requestId, ...fields } }));
    const message = await answer;
    if (message.type === 'rpc_error') {
      const { error, code } = rpcErrorSchema.parse(message.payload);
      // Only a request that the daemon could not parse is sure to have done nothing.
      throw code === 'unknown_schema'
        ? new Refused(`Paseo does not know ${type}: ${error}`)
        : new Error(`Paseo says: ${error}`);
    }
    const parsed = schema.safeParse(message.payload);
    if (!parsed.success) throw new Error(`Paseo’s ${replyType} is not as expected: ${z.prettifyError(parsed.error)}`);
    return parsed.data;
  }

  close(): void {
    this.socket.terminate();
  }

  private next(fits: (message: Message) => boolean, deadlineMs: number): Promise<Message> {
    return new Promise((resolve, reject) => {
      const listener = (message: Message | Error) => {
        if (!(message instanceof Error) && !fits(message)) return;
        clearTimeout(timer);
        this.listeners.delete(listener);
        if (message instanceof Error) reject(message);
        else resolve(message);
      };
      const timer = setTimeout(
        listener,
        deadlineMs,
        new PaseoUnreachable(`Paseo at ${this.url} did not answer in ${deadlineMs / 1000} s.`),
      );
      this.listeners.add(listener);
    });
  }

  private end(why: string): void {
    this.ended ??= new PaseoUnreachable(`Paseo at ${this.url} cannot be reached: ${why}.`, why === CLOSE_CODES[4401]);
    this.announce(this.ended);
  }

  private announce(message: Message | Error): void {
    for (const listener of [...this.listeners]) listener(message);
  }
}

export class PaseoUnreachable extends Blocked {
  constructor(
    message: string,
    readonly needsPassword = false,
  ) {
    super(message);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
