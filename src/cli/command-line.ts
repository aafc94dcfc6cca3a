import { isatty } from 'node:tty';
import { version } from '../../package.json';
import { Blocked, InputError, messageOf } from '../model/errors';
import { oneLine } from '../model/words';
import { causeOf, hasErrorCode } from '../system/error-code';
import { readArguments, splitWords, UsageError, type Words } from './arguments';
import { ASSESS } from './commands/assess';
import type { Call, Command, Reply, Services } from './commands/command';
import { BRIEF, TRACE } from './commands/trace-commands';
import { printable } from './report-text';

const EXIT = { done: 0, blocked: 1, badInput: 2 };

/** A reader that has seen enough, such as `head`, is no error. Systems differ in how they say it. */
const READER_GONE = ['EPIPE', 'EOF', 'ECONNRESET', 'ENOTCONN'];

const help = () => import('./help');

/** The commands that only read are spared loading the table. */
async function findCommand(name: string): Promise<Command> {
  if (name === 'assess') return ASSESS;
  if (name === 'brief' || name === 'trace') return name === 'brief' ? BRIEF : TRACE;
  const { COMMANDS } = await import('./commands/index');
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) throw new InputError(`“${name}” is not a command. Try wayfinder --help.`);
  return command;
}

async function helpFor({ name, options }: Words): Promise<string> {
  const topic = ['help', '--help', '-h'].includes(name) ? /^\w.*/.exec(options[0] ?? '')?.[0] : name;
  return topic === undefined ? (await help()).overview() : (await help()).helpOn(topic, await findCommand(topic));
}

async function perform(words: Words, servicesFor: (state: string | undefined) => Services, say: Call['say']) {
  const command = await findCommand(words.name);
  try {
    const { input, state } = readArguments(command, words);
    for (const [key, { kind }] of Object.entries(command.inputs))
      if (kind === 'document') input[key] = await (await import('./read-document')).readDocument(String(input[key]));
    return await command.run(input, { services: servicesFor(state), say, isAtTerminal: isatty(0) });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new InputError(`${error.message} Usage: ${(await help()).usageOf(words.name, command)}`);
  }
}

function complain(message: string): number {
  process.stderr.write(`wayfinder: ${printable(oneLine(message))}\n`);
  return EXIT.badInput;
}

export async function runCommandLine(
  argv: string[],
  servicesFor: (state: string | undefined) => Services,
): Promise<number> {
  const words = splitWords(argv);
  const asks = (option: string) => words.name === option || words.options.includes(option);
  process.stdout.on('error', (error) => {
    if (!hasErrorCode(error, ...READER_GONE))
      process.exit(complain(`The reply could not be written: ${causeOf(error)}.`));
  });
  const print = (text: string) => text === '' || process.stdout.write(`${text}\n`);
  const say = (reply: Reply) => void print(asks('--json') ? JSON.stringify(reply.json) : printable(reply.text()));
  try {
    if (words.name === '--version') print(version);
    else if (words.name === 'help' || asks('--help') || asks('-h')) print(await helpFor(words));
    else {
      const reply = await perform(words, servicesFor, say);
      say(reply);
      if (reply.failed) return EXIT.blocked;
    }
    return EXIT.done;
  } catch (error) {
    if (!(error instanceof Blocked)) return complain(messageOf(error));
    const { outcome, message: reason } = error;
    say({ json: { outcome, reason }, text: () => `${outcome}: ${reason}` });
    return EXIT.blocked;
  }
}
