/** A command is served on the command line and, unless it says otherwise, as an MCP tool. */
import type { Progress } from '../../app/plans';
import type { MapHome, Tracker } from '../../app/tracker';
import type { Dispatcher } from '../../dispatch/tick-context';
import type { Assessment } from '../../model/assessment';
import type { Stage } from '../../model/stages';
import type { Ticket } from '../../model/ticket';

export type FoundMap = { map: string } & ({ assessment: Assessment } | { error: string });

/** What commands need of the world, with the state folder already chosen. */
export interface Services {
  openMap(map: string): Promise<Tracker>;
  findMaps(folder: string, where: { onGitHub: boolean }): Promise<FoundMap[]>;
  /** `where` is a layout's folder or a GitHub repository's URL. */
  openHome(where: string | undefined): Promise<MapHome>;
  /** The name of the person at this machine, as that tracker knows them. */
  personAt(tracker: Tracker): Promise<string>;
  /** The questions that agents have put to the person about this ticket, with the answers. */
  exchangesOf(map: string, ticket: Ticket): Promise<{ question: string; answer: string }[]>;
  /** Passes a rejection on to the ticket's talk. A dispatched worker hears of it from the next tick. */
  tellOfRejection(map: string, ticket: Ticket, reason: string, by: string): Promise<void>;
  /** The installed copy of the command line, which supervises turns. */
  installedCli: () => Promise<string>;
  stateFolder(): Promise<string>;
  /** Returns the repository's URL. */
  setGrant(repository: string, granted: boolean): Promise<string>;
  dispatcher(): Promise<Dispatcher & { configs: { path: string; checkouts(): Promise<string[]> } }>;
  /** Calls back with the map now, and whenever it changes. */
  watchMap(map: string, onRead: (location: string, effort: Assessment['effort']) => void): Promise<void>;
}

export interface InputSpec {
  about: string;
  /** A `document` is a packet. The command line reads its text from `--file` or standard input; MCP also takes an object. */
  kind?: 'flag' | 'list' | 'document';
  positional?: boolean;
  required?: boolean;
}

type ValueOf<Spec extends InputSpec> = Spec['kind'] extends 'flag'
  ? boolean
  : Spec['kind'] extends 'list'
    ? string[]
    : Spec['kind'] extends 'document'
      ? string | object
      : string;
export type Input<Specs extends Record<string, InputSpec>> = {
  [Name in keyof Specs]: Specs[Name]['required'] extends true ? ValueOf<Specs[Name]> : ValueOf<Specs[Name]> | undefined;
};

export interface Reply {
  json: object;
  text(): string;
  /** For an agent, where `json` would be long. */
  compact?(): object;
  /** The work was not finished, and needs attention. */
  failed?: boolean;
}

export interface Call {
  services: Services;
  /** Standard input is a terminal, so the caller is taken to be a person. */
  isAtTerminal?: boolean;
  /** For a command that goes on, and has something to say before it ends. */
  say(reply: Reply): void;
  /** Where the caller wants to hear how a plan's tickets are coming along. */
  progress?: Progress;
  /** Puts a question to the person through the agent's client, where that can. Nothing means that they gave no answer. */
  askPerson?: (
    message: string,
    proposedAnswer: string | undefined,
    /** Shown as check boxes. `ticked` counts from zero, and is absent if the person left them all alone. */
    ticks?: readonly string[],
  ) => Promise<{ accepts: boolean; answer?: string; ticked?: number[] } | undefined>;
}

export interface Command<Specs extends Record<string, InputSpec> = Record<string, InputSpec>> {
  summary: string;
  inputs: Specs;
  readOnly?: boolean;
  /** It removes and replaces nothing but the caller's own claim. Without this, a command is said to be destructive. */
  onlyAdds?: boolean;
  /** Running it again with the same input changes nothing more. */
  idempotent?: boolean;
  /** Its part in an invocation of the protocol, of which a connection gets one. */
  step?: 'chart' | 'claim' | 'release' | 'outcome';
  /** As a tool, it is only for the sessions that Wayfinder starts: any of them, or those that chart. */
  onlyInSession?: 'any' | 'chart';
  /** Among the sessions that Wayfinder starts, it is a tool only of those that draft this. */
  drafts?: Stage;
  /** It is the user's or our own, and no agent's tool. */
  commandLineOnly?: boolean;
  run(input: Input<Specs>, call: Call): Promise<Reply>;
}

export type Arguments = Parameters<Command['run']>[0];

export const map = {
  about: 'A map.md, its folder, or the URL of a GitHub map',
  positional: true,
  required: true,
} as const;
export const ticket = { about: 'A ticket’s id, handle or title', positional: true, required: true } as const;

export const dispatch = {
  about: 'Your session’s id, from your prompt, in place of the map, ticket and token',
} as const;

/** Types a command's input from its own description. */
export function command<const Specs extends Record<string, InputSpec>>(definition: Command<Specs>): Command {
  return definition;
}
