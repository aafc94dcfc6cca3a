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
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
