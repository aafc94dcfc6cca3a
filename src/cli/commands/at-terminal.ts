import { createInterface } from 'node:readline';
import { printable } from '../report-text';

export type Ask = (question: string) => Promise<string>;

/** One of `choices`, typed whole or by its start, or '' for nothing. After a slip it asks again. */
export async function askChoice(ask: Ask, question: string, choices: string[]): Promise<string> {
  const typed = (await ask(question)).toLowerCase();
  if (typed === '') return '';
  const chosen = choices.find((choice) => choice.startsWith(typed));
  return chosen ?? askChoice(ask, `Type ${choices.join(', ')}, or nothing: `, choices);
}

/** The questions go to standard error, so that standard output holds only the reply. */
export async function atTerminal<Result>(talk: (ask: Ask) => Promise<Result>): Promise<Result> {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const lines = terminal[Symbol.asyncIterator]();
  try {
    return await talk(async (question) => {
      process.stderr.write(printable(question));
      return String((await lines.next()).value ?? '').trim();
    });
  } finally {
    terminal.close();
  }
}
