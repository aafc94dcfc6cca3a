import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { version } from '../../package.json';
import { decodeText } from '../format/encoding';
import { Blocked, InputError, messageOf } from '../model/errors';
import { oneLine } from '../model/words';
import type { InputSpec, Operation, Reply, Services } from './operation';
import { OPERATIONS } from './operations';
import { printable } from './report';

const EXIT = { done: 0, blocked: 1, badInput: 2 };
const STANDARD_INPUT = 0;

function usageOf(name: string, { inputs }: Operation): string {
  const word = ([key, { kind, positional, required }]: [string, InputSpec]) => {
    if (kind === 'document') return '[--file PATH]';
    const written = positional
      ? key
      : kind === 'flag'
        ? `--${key}`
        : `--${key} ${key.toUpperCase()}${kind === 'list' ? '…' : ''}`;
    return required ? (positional ? `<${written}>` : written) : `[${written}]`;
  };
  return ['wayfinder', name, ...Object.entries(inputs).map(word)].join(' ');
}

function help(name: string, operation: Operation | undefined): string {
  const describe = ([key, described]: [string, Operation]) =>
    `  ${usageOf(key, described)}\n      ${described.summary}`;
  const inputs = Object.entries(operation?.inputs ?? {}).map(([key, { about, kind }]) =>
    kind === 'document' ? `  --file: ${about}. By default it is read from standard input` : `  ${key}: ${about}`,
  );
  return [
    'Usage:',
    ...(operation
      ? [describe([name, operation]), '', ...inputs]
      : Object.entries(OPERATIONS)
          .filter(([, { summary }]) => summary)
          .map(describe)),
    '',
    'Every command takes --json, --help, and --state DIR, the folder that holds the grants and the ledger.',
    'Exit codes: 0 done, 1 blocked, 2 the request or the map could not be read.',
  ].join('\n');
}

function readDocument(file: string | undefined): string {
  if (file === undefined && process.stdin.isTTY) throw new InputError('Name a file with --file, or pipe it in.');
  const text = decodeText(readFileSync(file === undefined || file === '-' ? STANDARD_INPUT : file))?.text;
  if (text === undefined) throw new InputError(`${file ?? 'Standard input'} is binary, not text.`);
  return text;
}

function readArguments(name: string, operation: Operation, args: string[]) {
  const specs = Object.entries(operation.inputs);
  const options: Record<string, { type: 'string' | 'boolean'; multiple?: boolean }> = {
    state: { type: 'string' },
    json: { type: 'boolean' },
  };
  for (const [key, { kind, positional }] of specs) {
    if (!positional)
      options[kind === 'document' ? 'file' : key] = {
        type: kind === 'flag' ? 'boolean' : 'string',
        multiple: kind === 'list',
      };
  }
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { state, file } = values as { state?: string; file?: string };
  const refuse = (fault: string) => new InputError(`${fault}. Usage: ${usageOf(name, operation)}`);
  if (state === '') throw new InputError('--state needs a folder.');
  const input: Record<string, unknown> = {};
  for (const [key, { kind, positional, required }] of specs) {
    input[key] = positional ? positionals.shift() : kind === 'document' ? readDocument(file) : values[key];
    if (required && input[key] === undefined) throw refuse(`The ${key} is missing`);
  }
  if (positionals.length > 0) throw refuse(`“${positionals.join(' ')}” was not expected`);
  return { input: input as Parameters<Operation['run']>[0], state };
}

export async function runCommandLine(
  argv: string[],
  servicesFor: (state: string | undefined) => Services,
): Promise<number> {
  // The launcher adds --state, even where there is no command.
  const [name = 'help', ...args] =
    argv[0] === '--state' ? [...(argv.length > 2 ? argv.slice(2) : ['help']), ...argv.slice(0, 2)] : argv;
  // A reader that has seen enough, such as `head`, is no error.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  const print = (text: string) => text === '' || process.stdout.write(`${text}\n`);
  const say = (reply: Reply) =>
    void print(args.includes('--json') ? JSON.stringify(reply.json) : printable(reply.text()));
  try {
    const operation = Object.hasOwn(OPERATIONS, name) ? OPERATIONS[name] : undefined;
    if (name === '--version') print(version);
    else if (name === 'help' || argv.includes('--help') || argv.includes('-h')) print(help(name, operation));
    else if (!operation) throw new InputError(`“${name}” is not a command. Try wayfinder --help.`);
    else {
      const { input, state } = readArguments(name, operation, args);
      const reply = await operation.run(input, { services: servicesFor(state), say });
      say(reply);
      if (reply.failed) return EXIT.blocked;
    }
    return EXIT.done;
  } catch (error) {
    if (error instanceof Blocked) {
      say({ json: { outcome: 'BLOCKED', reason: error.message }, text: () => `BLOCKED: ${error.message}` });
      return EXIT.blocked;
    }
    process.stderr.write(`wayfinder: ${printable(oneLine(messageOf(error)))}\n`);
    return EXIT.badInput;
  }
}
