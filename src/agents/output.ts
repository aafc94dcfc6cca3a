/** What an event in an agent's output says. A `part` continues the words of the event before it. */
export interface Utterance {
  words?: string | undefined;
  part?: string | undefined;
  error?: string | undefined;
}

export function valueAt(event: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], event);
}

/** The text at `path`, if the event has the values that `when` lists. */
export function textAt(event: unknown, path: string, when: Record<string, unknown> = {}): string | undefined {
  const value = valueAt(event, path);
  const applies = Object.entries(when).every(([key, wanted]) => valueAt(event, key) === wanted);
  return applies && typeof value === 'string' ? value : undefined;
}

/** The limit errors of the model providers, which any agent may pass on. */
export const PROVIDER_LIMIT =
  /\b(?:rate_limit_(?:error|exceeded)|insufficient_quota|usage_limit_reached)\b|exceeded your current quota|credit balance is too low|(?:hit|reached) your (?:\w+ )?usage limit|^(?:\w*error: )?(?:(?:usage|rate) limit (?:reached|exceeded)|quota exceeded|too many requests|(?:HTTP )?429\b)/i;
