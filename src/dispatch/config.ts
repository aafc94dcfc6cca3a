import { isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { RUNNABLE_AGENTS } from '../agents';
import { PERMISSIONS } from '../agents/agent';
import { Blocked } from '../model/errors';
import { TICKET_TYPES } from '../model/ticket';
import { StoredJson } from '../system/stored';

const name = z.string().min(1);
/** A relative one would name whatever repository the command line happens to be run in. */
export const fullPath = name.refine(isAbsolute, 'It must be a full path.');
const skillNames = z.array(z.string().regex(/^\w[\w.-]*$/, 'A skill’s name is a folder’s name.'));

export const isDaemonUrl = (url: string) => /^wss?:\/\/[^\s@#]+$/.test(url) && URL.canParse(url);

/** Which tickets are dispatched. Each tracker has a `kind` of its own, and decides the other fields. */
const scopeSchema = z.looseObject({ kind: name });
export type Scope = z.infer<typeof scopeSchema>;

export interface ScopeKind {
  kind: string;
  /** The scope's fields, other than `kind`. */
  fields: z.ZodRawShape;
  /** Null if a worker on another machine can reach the tracker. */
  whyNoRemoteWorkers: string | null;
}

export const agentSchema = z
  .object({
    kind: z.literal('builtin'),
    agent: z.enum([...RUNNABLE_AGENTS.map((agent) => agent.name), 'custom']),
    /** For `custom`: the program and its arguments. */
    command: z.array(name).optional(),
    /** For `custom`: whether it reads and writes plain text, as by default, or speaks the Agent Client Protocol. */
    protocol: z.enum(['plain', 'acp']).optional(),
    permissions: z.enum(PERMISSIONS),
    models: z.partialRecord(z.enum(TICKET_TYPES), z.string().regex(/^\w\S*$/)).default({}),
  })
  .refine(({ agent, command = [] }) => agent !== 'custom' || command.length > 0, 'A custom agent needs a command.');
export type AgentSettings = z.infer<typeof agentSchema>;

const runnerSchema = z.discriminatedUnion('kind', [
  agentSchema,
  z.object({
    kind: z.literal('paseo'),
    url: z.string().refine(isDaemonUrl, 'The daemon’s address is a ws:// or wss:// URL with no password in it.'),
    provider: name,
    model: name,
    /** The checkout's path on the daemon's machine, when that is not this one. */
    remoteCheckout: name.optional(),
  }),
]);

export const configSchema = z.object({
  enabled: z.boolean(),
  /** The real path of the canonical checkout, which identifies this configuration. */
  checkout: fullPath,
  scope: scopeSchema,
  runner: runnerSchema,
  capacity: z.number().int().min(1).max(64).default(2),
  /** Paseo cuts a slug at 50 characters, from the end where the number is. */
  prefix: z
    .string()
    .regex(/^[a-z0-9](?:[a-z0-9-]{0,18}[a-z0-9])?$/, 'A prefix is up to 20 lower-case letters, digits and hyphens.')
    .default('wayfinder'),
  types: z.enum(['unattended', 'all']).default('unattended'),
  researchClosesItself: z.boolean().default(false),
  skills: z
    .object({
      DECISION: skillNames.default(['grilling', 'domain-modeling']),
      EVIDENCE: skillNames.default(['research']),
      PROTOTYPE: skillNames.default(['prototype']),
      PREREQUISITE: skillNames.default([]),
    })
    .prefault({}),
  /** Tickets that the user has asked to start, whatever their type. */
  requested: z.array(z.string()).default([]),
  /** Digests of exact texts and states that the user has looked at and let through. */
  approved: z.array(z.string()).default([]),
});

function schemaFor(kinds: readonly ScopeKind[]): z.ZodType<Config> {
  const scopes = kinds.map(({ kind, fields }) => z.object({ ...fields, kind: z.literal(kind) }));
  return configSchema
    .extend({ scope: z.discriminatedUnion('kind', scopes as [(typeof scopes)[number]]) })
    .superRefine(({ scope, runner }, context) => {
      const refusal = kinds.find(({ kind }) => kind === scope.kind)?.whyNoRemoteWorkers;
      if (refusal && isRemote(runner)) context.addIssue(refusal);
    });
}

export type Config = z.infer<typeof configSchema>;
export type PaseoSettings = Extract<Config['runner'], { kind: 'paseo' }>;

export function isRemote(runner: z.infer<typeof runnerSchema>): boolean {
  return 'remoteCheckout' in runner && runner.remoteCheckout !== undefined;
}

function invalid(checkout: string, faults: string[]): Blocked {
  return new Blocked(
    `The dispatch configuration for ${checkout} is not valid (${faults.join('; ')}). Nothing is dispatched until it is mended.`,
  );
}

function parse(schema: z.ZodType<Config>, checkout: string, given: unknown): Config {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw invalid(
    checkout,
    parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'it'}: ${message}`),
  );
}

function unknownKeys(stored: unknown, parsed: unknown): string[] {
  if (typeof stored !== 'object' || stored === null) return [];
  const known = parsed as Record<string, unknown>;
  return Object.entries(stored).flatMap(([key, value]) =>
    Object.hasOwn(known, key) ? unknownKeys(value, known[key]).map((inner) => `${key}.${inner}`) : key,
  );
}

/** The file may be edited by hand, and passing over a misspelt `map` would dispatch a whole repository. */
function parseStored(schema: z.ZodType<Config>, checkout: string, stored: unknown): Config {
  const config = parse(schema, checkout, stored);
  const faults = unknownKeys(stored, config).map((key) => `${key}: there is no such setting`);
  if (config.checkout !== checkout) faults.push('checkout: it differs from the path that it is stored under');
  if (faults.length > 0) throw invalid(checkout, faults);
  return config;
}

const fileIn = (stateFolder: string) =>
  // Each is checked apart, so that one bad configuration stops only its own repository.
  new StoredJson(join(stateFolder, 'dispatch.json'), z.record(z.string(), z.unknown()));

/** The built-in runner's settings for a checkout, for a caller that knows no tracker. */
export async function configuredAgent(stateFolder: string, checkout: string): Promise<AgentSettings | undefined> {
  const stored = (await fileIn(stateFolder).read())[checkout];
  const runner = stored === undefined ? undefined : parseStored(configSchema, checkout, stored).runner;
  return runner?.kind === 'builtin' ? runner : undefined;
}

/** Each checkout's configuration, kept beside the ledger where no repository can write it. */
export class Configs {
  private readonly file;
  private readonly schema;

  constructor(stateFolder: string, kinds: readonly ScopeKind[]) {
    this.schema = schemaFor(kinds);
    this.file = fileIn(stateFolder);
  }

  get path(): string {
    return this.file.path;
  }

  async checkouts(): Promise<string[]> {
    return Object.keys(await this.file.read());
  }

  async get(checkout: string): Promise<Config | undefined> {
    const stored = (await this.file.read())[checkout];
    return stored === undefined ? undefined : parseStored(this.schema, checkout, stored);
  }

  put(config: z.input<typeof configSchema>): Promise<void> {
    return this.file.update((all) => (all[config.checkout] = parse(this.schema, config.checkout, config)));
  }

  change(checkout: string, change: (config: Config) => void): Promise<void> {
    return this.file.update((all) => {
      if (all[checkout] === undefined) throw new Blocked(`Dispatch has not been set up for ${checkout}.`);
      const config = parseStored(this.schema, checkout, all[checkout]);
      change(config);
      all[checkout] = parse(this.schema, checkout, config);
    });
  }

  /** Works on a configuration that is not valid, too. */
  turnOff(checkout?: string): Promise<void> {
    return this.file.update((all) => {
      for (const key of Object.keys(all))
        if ((checkout ?? key) === key) all[key] = { ...(all[key] as object), enabled: false };
    });
  }
}
