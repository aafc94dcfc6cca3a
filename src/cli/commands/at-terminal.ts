import { createInterface } from 'node:readline';
import { printable } from '../report-text';

export type Ask = (question: string) => Promise<string>;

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
