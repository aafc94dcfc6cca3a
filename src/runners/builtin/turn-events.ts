/** Turns what a driver reports into lines of the event log: without secrets, bounded, and not one for every word. */
import type { Reporter, ToolCall, Usage } from '../../agents/drivers/driver';
import type { AgentEvent } from '../../model/conversation';
import { shorten } from '../../model/words';
import { settledLength, withoutSecrets } from '../../system/secrets';
import { appendEvent } from './event-log';

const GATHER_MS = 40;
/** In characters. JSON can take six bytes for one, and a line must stay well under a page of the log. */
const LONGEST_PIECE = 16_000;
const LONGEST_TOOL_PART = 2000;
const LONGEST_TITLE = 200;
const MOST_IN_A_TURN = 8_000_000;
const TOO_MUCH = 'This turn has written too much to show here. Show Log has the end of it.';

type Body<Event = AgentEvent> = Event extends unknown ? Omit<Event, 'turn' | 'at'> : never;

const startOf = (text: string, length: number) => text.slice(0, length).replace(/[\ud800-\udbff]$/, '');

export const cleanTitle = (title: string) => shorten(withoutSecrets(title), LONGEST_TITLE);

/** Secrets go first, since a cut could leave half of one. */
export function cleanDetail(detail: string | undefined, longest = LONGEST_PIECE): string | undefined {
  const text = withoutSecrets(detail ?? '');
  if (text.length <= longest) return text || undefined;
  return `${startOf(text, longest)}\n… and ${text.length - longest} more characters`;
}

export class TurnEvents implements Reporter {
  /** The end of the latest message. */
  lastWords = '';
  private message: { name: string; id: string } | undefined;
  private unwritten = '';
  private timer: NodeJS.Timeout | undefined;
  private readonly running = new Map<string, ToolCall & { id: string }>();
  private totals: Usage = {};
  private count = 0;
  private written = 0;
  private isOver = false;

  constructor(
    private readonly session: { folder: string },
    private readonly turn: string,
  ) {}

  /** Whether the agent has said or done anything. */
  get hasAnswered(): boolean {
    return this.count > 0;
  }

  text(name: string, text: string): void {
    if (text === '') return;
    if (this.message?.name !== name) {
      this.endMessage();
      if (text.trim() === '') return;
      this.message = { name, id: this.newId() };
      this.lastWords = '';
    }
    this.unwritten += text;
    this.timer ??= setTimeout(() => {
      this.writeText(settledLength(this.unwritten));
    }, GATHER_MS);
  }

  tool(name: string, { title, state = 'running', input, output }: ToolCall): void {
    const before = this.running.get(name);
    if (!before && title === undefined) return;
    const call = {
      id: before?.id ?? this.newId(),
      title: title === undefined ? (before?.title ?? '') : cleanTitle(title),
      input: cleanDetail(input, LONGEST_TOOL_PART) ?? before?.input,
      output: cleanDetail(output, LONGEST_TOOL_PART) ?? before?.output,
    };
    if (state === 'running') this.running.set(name, call);
    else this.running.delete(name);
    // A command's output comes as many updates, of which the last is enough.
    if (state === 'running' && before?.title === call.title && before.input === call.input) return;
    if (!before) this.endMessage();
    const detail = [call.input, call.output].filter(Boolean).join('\n\n') || undefined;
    this.writeBounded({ type: 'tool', id: call.id, title: call.title, state, detail });
  }

  usage(usage: Usage): void {
    this.totals = { ...this.totals, ...usage };
    this.append({ type: 'usage', ...this.totals });
  }

  /** For the events that are the supervisor's own. */
  write(event: Body): void {
    this.endMessage();
    this.append(event);
  }

  /** Writes what was held back, and closes the calls that never ended. */
  settle(): void {
    this.endMessage();
    for (const name of this.running.keys()) this.tool(name, { state: 'failed' });
  }

  end(failure: string | undefined): void {
    this.settle();
    this.append({ type: 'turn-end', failure });
    this.isOver = true;
  }

  private newId(): string {
    return `${this.turn.slice(0, 8)}-${++this.count}`;
  }

  private endMessage(): void {
    this.writeText(this.unwritten.length);
    this.message = undefined;
  }

  private writeText(length: number): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    let text = withoutSecrets(this.unwritten.slice(0, length));
    this.unwritten = this.unwritten.slice(length);
    this.lastWords = (this.lastWords + text).slice(-LONGEST_PIECE);
    while (this.message && text !== '') {
      const piece = text.length > LONGEST_PIECE ? startOf(text, LONGEST_PIECE) : text;
      this.writeBounded({ type: 'text', id: this.message.id, text: piece });
      text = text.slice(piece.length);
    }
  }

  private writeBounded(event: Body): void {
    if (this.written > MOST_IN_A_TURN) return;
    this.written += JSON.stringify(event).length;
    this.append(this.written > MOST_IN_A_TURN ? { type: 'text', id: this.newId(), text: TOO_MUCH } : event);
  }

  private append(event: Body): void {
    if (!this.isOver) appendEvent(this.session, { turn: this.turn, at: Date.now(), ...event });
  }
}
