import { HANDOFF_OUTCOMES, type Handoff } from '../../model/effort';

/** The packet's fields are fixed by the protocol, so the digest of its route rides in a comment. */
export const ROUTE_COMMENT = '# route: ';

/** Only what assessing needs, which spares loading a YAML parser. */
export function readHandoffText(text: string, handle: string): Handoff | undefined {
  const written = /^[ \t]*"?outcome"?\s*:\s*["']?(\w+)/m.exec(text)?.[1];
  const outcome = HANDOFF_OUTCOMES.find((known) => known === written);
  return outcome && { handle, outcome, text, route: new RegExp(`^${ROUTE_COMMENT}(\\S+)`, 'm').exec(text)?.[1] };
}
