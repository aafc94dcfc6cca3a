/** A driver takes one turn through an agent's protocol. It knows nothing of sessions' files or of processes. */
import type { Readable, Writable } from 'node:stream';

export interface ToolCall {
  title?: string | undefined;
  state?: 'running' | 'done' | 'failed' | undefined;
  input?: string | undefined;
  output?: string | undefined;
}

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
}

export interface Reporter {
  /** A piece of the message that the agent calls `message`. */
  text(message: string, text: string): void;
  /** What is left out stays as it was. */
  tool(id: string, call: ToolCall): void;
  /** This turn's totals. */
  usage(usage: Usage): void;
}

export interface Link {
  /** The agent's standard input and output. */
  input: Writable;
  output: Readable;
  directory: string;
  report: Reporter;
  /** The prompt with which to begin anew if the session cannot be resumed. Only one that never answered has it. */
  startOver: string | undefined;
  /** Stores the session's id. A driver waits for this before it sends the prompt, where it knows the id by then. */
  begin(sessionId: string): Promise<void>;
  /** What the whole session has cost so far, which is how agents count. */
  costs(usd: number): void;
  /** Asks the person, about this one use. */
  permit(title: string, detail?: string): Promise<boolean>;
  /** Aborted when the agent should end its turn. */
  ending: AbortSignal;
}

/** The agent said that its turn failed. `evidence` is its own record of the error, in which limits are looked for. */
export class AgentError extends Error {
  constructor(
    message: string,
    readonly evidence = '',
  ) {
    super(message);
  }
}

export const REFUSED = 'That was not allowed. Do not try it another way. Go on without it, or say what you need.';

/** A tool's arguments, for a person to read. */
export function describeInput(input: unknown): string | undefined {
  if (typeof input !== 'object' || input === null) return typeof input === 'string' ? input : undefined;
  const lines = Object.entries(input).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return lines.join('\n') || undefined;
}
