/** A token is random, and ends with a short digest of the question that was claimed. */
import { randomBytes } from 'node:crypto';
import { digestOf } from '../model/digest';
import type { Ticket } from '../model/ticket';
import { oneLine, withoutFormatting } from '../model/words';

const STAMPED = /^[\da-f]{16}([\da-f]{8})$/;

const stampOf = ({ question, title }: Ticket, normalise = withoutFormatting) =>
  digestOf(normalise(question || title)).slice(0, 8);

export function newToken(ticket: Ticket): string {
  return randomBytes(8).toString('hex') + stampOf(ticket);
}

/** A token of any other form, such as the dispatcher's, says nothing about the question. */
export function isForAnotherQuestion(token: string, ticket: Ticket): boolean {
  const stamp = STAMPED.exec(token)?.[1];
  // A token of version 1 has the digest of the question on one line.
  return stamp !== undefined && stamp !== stampOf(ticket) && stamp !== stampOf(ticket, oneLine);
}
