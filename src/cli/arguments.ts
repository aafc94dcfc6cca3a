import { parseArgs } from 'node:util';
import { InputError } from '../model/errors';
import type { Arguments, Command } from './commands/command';

/** The words do not fit the command, so its usage belongs with the message. */
export class UsageError extends InputError {}

export interface Words {
  name: string;
  /** All but the command's name. Those after a `--` are never options. */
  options: string[];
  literals: string[];
}

/** The common options may come before the command, and the launcher adds --state last, even after a `--`. */
export function splitWords(argv: string[]): Words {
  const words = [...argv];
  const added = words.at(-2) === '--state' ? words.splice(-2) : [];
  const leading: string[] = [];
  while (words[0] === '--json' || words[0] === '--state')
    leading.push(...words.splice(0, words[0] === '--json' ? 1 : 2));
  const literals = words.includes('--') ? words.splice(words.indexOf('--')).slice(1) : [];
  const [name = 'help', ...rest] = words;
  return { name, options: [...leading, ...rest, ...added], literals };
}

/** A document's value is the file that holds it, with `-` for standard input. */
export function readArguments({ inputs }: Command, words: Words): { input: Arguments; state?: string } {
  const specs = Object.entries(inputs);
  const options: Record<string, { type: 'string' | 'boolean'; multiple?: boolean }> = {
    state: { type: 'string' },
    json: { type: 'boolean' },
  };
  for (const [key, { kind, positional }] of specs) {
    if (positional) continue;
    options[kind === 'document' ? 'file' : key] = {
      type: kind === 'flag' ? 'boolean' : 'string',
      multiple: kind === 'list',
    };
  }
  // Strict parsing would refuse a value that starts with a dash, as a checklist does.
  const { values, positionals, tokens } = parseArgs({ args: words.options, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, value, inlineValue, index } = token;
    if (!Object.hasOwn(options, name))
      throw new UsageError(
        `There is no option “${words.options[index] ?? ''}”. Text that starts with a dash goes after --.`,
      );
    if (options[name]?.type === 'boolean') {
      if (value !== undefined) throw new UsageError(`--${name} takes no value.`);
    } else if (value === undefined || (!inlineValue && /^--[a-z-]+$/.test(value)))
      throw new UsageError(`--${name} needs a value.`);
  }
  const { state, file = '-' } = values as { state?: string; file?: string };
  if (state === '') throw new InputError('--state needs a folder.');
  positionals.push(...words.literals);
  const input: Record<string, unknown> = {};
  for (const [key, { kind, positional, required }] of specs) {
    // The session knows its own map and ticket.
    if (values.dispatch !== undefined && required && (key === 'map' || key === 'ticket')) continue;
    input[key] = positional ? positionals.shift() : kind === 'document' ? file : values[key];
    if (required && input[key] === undefined)
      throw new UsageError(`${positional ? `The ${key}` : `--${key}`} is missing.`);
  }
  if (positionals.length > 0) throw new UsageError(`“${positionals.join(' ')}” was not expected.`);
  return { input: input as Arguments, state };
}
