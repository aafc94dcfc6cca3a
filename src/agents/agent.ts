import type { Link } from './drivers/driver';

/** What Wayfinder knows of a coding agent. Each agent is described in one file of this folder. */
export interface Agent {
  /** Its program, and its name in a dispatch configuration. */
  name: string;
  title: string;
  /** The variable that moves its files, and the folders under the home folder that it replaces. The first match counts. */
  home?: { variable: string; replaces: string[] };
  /** Where it looks for skills: in a project, and under the home folder. */
  skills?: { project: string[]; user: string[] };
  /** Git-ignored files that running it leaves in a worktree, and that are nobody's work. */
  leaves?: string[];
  /** The file under the home folder that lists its MCP servers. A project's file could not hold this machine's paths. */
  mcpFile: string;
  /** That file's text with our server in it, and all else as it was. */
  addServer(present: string, launcher: string): string;
}

/** Read and search the web; also edit the worktree; or whatever the agent itself allows. */
export const PERMISSIONS = ['read', 'edit', 'agent'] as const;
export type Permissions = (typeof PERMISSIONS)[number];

export interface McpServer {
  command: string;
  args: string[];
}

export interface Invocation {
  args: string[];
  env?: Record<string, string>;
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
  /** For settings files. JSON in an argument does not survive npm's `.cmd` shims on Windows. */
  folder: string;
  /** Runs the program with other arguments, and returns what it prints. */
  query(args: string[]): string;
}

export interface Turn extends Context {
  prompt: string;
  /** The agent's own session id, once it has one. */
  resumes: string | undefined;
  /** The id to ask for, where the agent lets its caller choose. */
  newId: string;
}

/** How to run an agent's program. No preset passes a flag that skips every permission. */
export interface Preset {
  title: string;
  /** It is known to resume a conversation after the worktree has been moved. */
  resumesElsewhere: boolean;
  /** The prompt is not in it. It goes to standard input, which has no length limit and shows in no process list. */
  headless(turn: Turn): Invocation;
  /** Speaks the agent's protocol until the turn is over. An agent without this reads and writes plain text. */
  drive?(link: Link, turn: Turn): Promise<void>;
  /** Resumes a session in a terminal, and sends nothing. */
  resume(id: string, context: Context): Invocation;
  /** Starts a new session in a terminal. */
  interactive(prompt: string, context: Context): Invocation;
  /** Its own limit errors. This is tried only on the error that ended a turn. */
  limit?: RegExp;
}

export const flag = (name: string, value: string | undefined) => (value === undefined ? [] : [name, value]);
