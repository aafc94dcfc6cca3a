const LEADING_ID =
  /^(?:ticket[-_ ]?)?((?:[a-z]{1,4}|[a-z]{1,3}-|(?:task|issue)-)?\d+(?:\.\d+)*[a-z]?)(?![a-z0-9])(-\d\d(?![a-z0-9]))?/i;
const SHOUTED_ID = /^[A-Z]{4,12}-\d+(?![A-Za-z0-9])/;
const DATE = /^\d{4}-\d\d-\d\d/;

/** `T-01`, `t1` and `#T1` are one id. `R02` and `002` are not. */
export function idKey(id: string): string {
  return id.toLowerCase().replace(/^#|(?<=[a-z])-(?=\d+$)|(?<!\d)0+(?=\d)/g, '');
}

/**
 * The number that a file name starts with, and its prefix. A second pair of digits belongs to it after a prefix
 * (`P1b-02`); after a plain number it may be the slug's (`04-10-year-lease`), so it is only offered as `long`.
 */
export function leadingId(stem: string): { id: string; long: string } | undefined {
  const match = LEADING_ID.exec(stem);
  const short = match?.[1] ?? SHOUTED_ID.exec(stem)?.[0];
  if (short === undefined || DATE.test(stem)) return undefined;
  const second = match?.[2];
  if (second === undefined) return { id: short, long: short };
  const isPart = /^[a-z]/i.test(short) && (second.startsWith('-0') || /[a-z]$/i.test(short));
  return { id: isPart ? short + second : short, long: short + second };
}
