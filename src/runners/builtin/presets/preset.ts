/** How an agent's command line is driven. No preset ever passes a flag that skips every permission. */
import type { Permissions } from '../../../dispatch/config';

export interface McpServer {
  command: string;
  args: string[];
}

export interface Invocation {
  args: string[];
  env?: Record<string, string>;
  /** Given on standard input, which has no length limit and shows in no process list. */
  input?: string;
  /** Files to write first, by absolute path. */
  files?: Record<string, string>;
}

export interface Context {
  permissions: Permissions;
  model: string | undefined;
  /** Wayfinder's own tools, which are always allowed. */
  server: McpServer;
  /** Where a dispatched worker runs. An agent opened in the user's own checkout has none. */
  worktree?: string;
}

export interface Turn extends Context {
  prompt: string;
  /** The agent's own session id, once it has one. */
  resumes: string | undefined;
  /** The id to ask for, where the agent lets its caller choose. */
  newId: string;
}

export interface Preset {
  title: string;
  choosesOwnId: boolean;
  headless(turn: Turn): Invocation;
  /** Resumes a session in a terminal, and sends nothing. */
  resume(id: string, context: Context): Invocation;
  /** Starts a new session in a terminal. */
  interactive(prompt: string, context: Context): Invocation;
  /** Finds the agent's session id in its output. */
  sessionId: RegExp;
  /** Shows in its output when it was refused a permission. */
  refusal: RegExp;
}

export const flag = (name: string, value: string | undefined) => (value === undefined ? [] : [name, value]);
