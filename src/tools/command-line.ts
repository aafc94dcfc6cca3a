import { parseArgs } from 'node:util';
import { version } from '../../package.json';
import { Blocked, InputError, messageOf } from '../model/errors';
import { oneLine } from '../model/words';
import { OPERATIONS, type Operation, type Services } from './operations';
import { printable } from './report';

export type { Services };

const EXIT = { done: 0, blocked: 1, badInput: 2 };

function usageOf(name: string, { positionals, options, flags = [] }: Operation): string {
  const words = positionals.map((positional) =>
    positional.optional ? `[${positional.name}]` : `<${positional.name}>`,
  );
  return [
    'wayfinder',
    name,
    ...words,
    ...Object.entries(options).map(([option, value]) => `--${option} ${value}`),
    ...flags.map((flag) => `[--${flag}]`),
    '[--json]',
  ].join(' ');
}

function help(): string {
  const commands = Object.entries(OPERATIONS).map(
    ([name, operation]) => `  ${usageOf(name, operation)}\n      ${operation.summary}`,
  );
  return [
    'Usage:',
    ...commands,
    '',
    'A map is a map.md, its folder, or the URL of a GitHub issue. A ticket is an id, a handle or a title.',
    'Every command takes --state DIR, the folder that holds the grants.',
    'Exit codes: 0 done, 1 blocked, 2 the request or the map could not be read.',
  ].join('\n');
}

function readArguments(name: string, operation: Operation, args: string[]): Record<string, string | undefined> {
  const options = Object.fromEntries(
    Object.keys(operation.options).map((option) => [option, { type: 'string' } as const]),
  );
  const flags = Object.fromEntries((operation.flags ?? []).map((flag) => [flag, { type: 'boolean' } as const]));
  const { values, positionals } = parseArgs({
    args,
    options: { ...options, ...flags, state: { type: 'string' }, json: { type: 'boolean' } },
    allowPositionals: true,
  });
  const input: Record<string, string | undefined> = {};
  for (const [option, value] of Object.entries(values)) input[option] = String(value);
  if (input.state === '') throw new InputError('--state needs a folder.');
  for (const [at, positional] of operation.positionals.entries()) input[positional.name] = positionals[at];
  const required = [
    ...operation.positionals.filter(({ optional }) => !optional).map((p) => p.name),
    ...Object.keys(options),
  ];
  const missing = required.find((key) => input[key] === undefined);
  const extra = positionals[operation.positionals.length];
  if (missing !== undefined || extra !== undefined) {
    throw new InputError(
      `${missing ? `The ${missing} is missing` : `“${extra ?? ''}” was not expected`}. Usage: ${usageOf(name, operation)}`,
    );
  }
  return input;
}

function print(text: string): void {
  // A reader that has seen enough, such as `head`, is no error.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  process.stdout.write(`${text}\n`);
}

export async function runCommandLine(argv: string[], services: Services): Promise<number> {
  const [name = 'help', ...args] = argv;
  const asJson = args.includes('--json');
  try {
    const operation = Object.hasOwn(OPERATIONS, name) ? OPERATIONS[name] : undefined;
    if (name === '--version') print(version);
    else if (name === 'help' || argv.includes('--help') || argv.includes('-h')) print(help());
    else if (!operation) throw new InputError(`“${name}” is not a command. Try wayfinder --help.`);
    else {
      const reply = await operation.run(readArguments(name, operation, args), services);
      print(asJson ? JSON.stringify(reply.json) : printable(reply.text()));
    }
    return EXIT.done;
  } catch (error) {
    if (error instanceof Blocked) {
      print(
        asJson ? JSON.stringify({ outcome: 'BLOCKED', reason: error.message }) : printable(`BLOCKED: ${error.message}`),
      );
      return EXIT.blocked;
    }
    process.stderr.write(`wayfinder: ${printable(oneLine(messageOf(error)))}\n`);
    return EXIT.badInput;
  }
}
