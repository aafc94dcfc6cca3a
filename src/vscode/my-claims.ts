import type * as vscode from 'vscode';
import { isAssignedWithoutClaim, type AwaitsUser } from '../model/groups';
import type { Ticket } from '../model/ticket';
import type { Dispatch } from './dispatch/dispatch';
import { whyItNeedsUser } from '../dispatch/needs';
import type { OpenMap } from './maps';

const KEY = 'claimTokens';
const MOST = 500;

/** The claims made from this editor, in any of its windows. Their tokens distinguish them from agents' claims. */
export class MyClaims {
  constructor(
    private readonly state: vscode.Memento,
    private readonly dispatch: Dispatch,
  ) {}

  tokenFor({ claim }: Ticket): string | undefined {
    return this.state.get<string[]>(KEY, []).find((token) => token === claim?.token);
  }

  /** Picks out the tickets that are assigned to the user with no claim that we know of. */
  unaccountedIn(map: OpenMap): AwaitsUser {
    return (ticket) => isAssignedWithoutClaim(ticket, map.login) && !this.dispatch.bindingOf(map.location, ticket);
  }

  /** Those, and the tickets whose session is waiting for the user. */
  awaitingUserIn(map: OpenMap): AwaitsUser {
    const isUnaccounted = this.unaccountedIn(map);
    return (ticket) => {
      const binding = this.dispatch.bindingOf(map.location, ticket);
      return binding ? whyItNeedsUser(binding, ticket) !== undefined : isUnaccounted(ticket);
    };
  }

  async remember(token: string): Promise<void> {
    await this.state.update(KEY, [...this.state.get<string[]>(KEY, []), token].slice(-MOST));
  }
}
