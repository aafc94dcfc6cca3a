import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { decodeText, whyNotText } from '../format/read/encoding';
import { InputError } from '../model/errors';
import { causeOf } from '../system/error-code';

/** `-` is standard input. It is read as a stream, since a direct read fails on a pipe that does not block. */
export async function readDocument(file: string): Promise<string> {
  const isPiped = file === '-';
  if (isPiped && process.stdin.isTTY) throw new InputError('Name a file with --file, or pipe it in.');
  const name = isPiped ? 'Standard input' : file;
  const bytes = await (isPiped ? buffer(process.stdin) : readFile(file)).catch((error: unknown) => {
    throw new InputError(`${name} cannot be read: ${causeOf(error)}.`);
  });
  const decoded = decodeText(bytes);
  const [{ text }, fault] = [decoded, whyNotText(decoded)];
  if (fault) throw new InputError(`${name} ${fault}.`);
  if (text.trim() === '')
    throw new InputError(`${name} is empty.${isPiped ? ' Name a file with --file, or pipe it in.' : ''}`);
  return text;
}
