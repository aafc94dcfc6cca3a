import { Blocked } from '../model/errors';
import type { Command, Reply } from '../cli/commands/command';

export const ANOTHER = 'user_asked_for_another';

/** One invocation of the protocol charts, or works one ticket. A connection is held to that unless the user asks for more. */
export class Invocation {
  private spentOn: string | undefined;
  /** The claims that are still held. Releasing one does not count toward the one-ticket limit. */
  private readonly tokens = new Set<unknown>();

  check({ step }: Command, input: Record<string, unknown>): void {
    const done = this.spentOn ?? (this.tokens.size > 0 ? 'claimed a ticket' : undefined);
    if (step !== 'claim' || done === undefined || input[ANOTHER] === true || input.renew !== undefined) return;
    throw new Blocked(
      `This connection has already ${done}. Stop and report to the user. Only if they have asked for another ticket, claim again with ${ANOTHER}: true.`,
    );
  }

  note({ step }: Command, input: Record<string, unknown>, { json }: Reply): void {
    if (step === 'claim' && 'token' in json) {
      this.tokens.delete(input.renew);
      this.tokens.add(json.token);
    } else if (step === 'release') this.tokens.delete(input.token);
    else if (step === 'outcome') this.spentOn = 'worked a ticket';
    // A preview makes no map, and neither does a packet that routes elsewhere.
    else if (step === 'chart' && 'map' in json) this.spentOn = 'charted a map';
  }
}
