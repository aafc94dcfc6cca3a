/** The request makes no sense: no such map or ticket, or input that cannot be read. */
export class InputError extends Error {}

/** The request is understood, but the protocol does not allow it now. Nothing was lost. */
export class Blocked extends Error {
  constructor(
    message: string,
    /** What is missing or wrong, by the name of the input that it concerns. */
    readonly fields: Record<string, string> = {},
  ) {
    super(message);
  }

  get outcome(): 'BLOCKED' | 'RECONCILE_REQUIRED' {
    return this instanceof Unreconciled ? 'RECONCILE_REQUIRED' : 'BLOCKED';
  }
}

/** The ticket was written, and the map could not follow. */
export class Unreconciled extends Blocked {}

/** A refusal that concerns one input. */
export function refusal(field: string, message: string): Blocked {
  return new Blocked(message, { [field]: message });
}

export function refusalOf(fields: Record<string, string>): Blocked {
  const reasons = Object.entries(fields).map(([field, message]) => `${field}: ${message}`);
  return new Blocked(reasons.join(' '), fields);
}

export function required(field: string, text: string, message: string): string {
  if (text.trim() === '') throw refusal(field, message);
  return text;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A file names an id that several tickets have, and nothing shows which of them it means. */
export class UnclearReference extends Blocked {
  constructor(
    readonly file: string,
    line: number,
    readonly id: string,
    readonly candidates: readonly { handle: string; title: string }[],
  ) {
    const choices = candidates.map(({ handle }) => handle).join(' or ');
    super(
      `Does ${id} on line ${line} of ${file} mean ${choices}? Write the file’s name there, or use set-blockers, and try again.`,
    );
  }
}
