import type * as vscode from 'vscode';
import { isAssignedWithoutClaim, type AwaitsUser } from '../model/groups';
import type { Ticket } from '../model/ticket';
import type { OpenMap } from './maps';

const KEY = 'claimTokens';
const MOST = 500;

/** The claims made from this editor, in any of its windows, told from an agent's by their tokens. */
export class MyClaims {
  /** Set by whatever claims by assigning alone and keeps its own record, as the dispatcher does. */
  isHeldElsewhere: (ticket: Ticket) => boolean = () => false;

  constructor(private readonly state: vscode.Memento) {}

  tokenFor({ claim }: Ticket): string | undefined {
    return this.state.get<string[]>(KEY, []).find((token) => token === claim?.token);
  }

  /** Picks out the tickets that are assigned to the user with no claim that we know of. */
  unaccountedIn(map: OpenMap): AwaitsUser {
    return (ticket) => isAssignedWithoutClaim(ticket, map.login) && !this.isHeldElsewhere(ticket);
  }

  async remember(token: string): Promise<void> {
    await this.state.update(KEY, [...this.state.get<string[]>(KEY, []), token].slice(-MOST));
  }
}
