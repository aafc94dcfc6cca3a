import type * as vscode from 'vscode';
import { groupTickets, isAssignedWithoutClaim, type AwaitsUser, type Groups } from '../model/groups';
import type { Route } from '../model/route';
import type { Ticket } from '../model/ticket';
import type { Dispatch } from './dispatch/dispatch';
import { whyItNeedsUser, type DispatchState } from './dispatch/state';
import type { OpenMap } from './maps';

const KEY = 'claimTokens';
const MOST = 500;

/** The claims made from this editor, in any of its windows, told from an agent's by their tokens. */
export class MyClaims {
  private readonly grouped = new WeakMap<Route, { state: DispatchState; login: string | undefined; groups: Groups }>();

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

  /** One reading is grouped once, since the badge and the rows both ask, at every redraw. */
  groupsIn(map: OpenMap, route: Route): Groups {
    const [{ state }, { login }] = [this.dispatch, map];
    const known = this.grouped.get(route);
    if (known?.state === state && known.login === login) return known.groups;
    const groups = groupTickets(route, this.awaitingUserIn(map));
    this.grouped.set(route, { state, login, groups });
    return groups;
  }

  async remember(token: string): Promise<void> {
    await this.state.update(KEY, [...this.state.get<string[]>(KEY, []), token].slice(-MOST));
  }
}
