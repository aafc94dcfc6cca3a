import type * as vscode from 'vscode';
import { groupTickets, isAssignedWithoutClaim, type AwaitsUser, type Groups } from '../model/groups';
import type { Route } from '../model/route';
import type { Ticket } from '../model/ticket';
import type { Dispatch } from './dispatch/dispatch';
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

  /** Those, and the tickets for which dispatch waits for the user. */
  awaitingUserIn(map: OpenMap): AwaitsUser {
    const isUnaccounted = this.unaccountedIn(map);
    return (ticket) =>
      this.dispatch.needAt({ map: map.location, handle: ticket.handle }) !== undefined || isUnaccounted(ticket);
  }

  /** Even a finished ticket needs the user when a result came for it too late. */
  groupsIn(map: OpenMap, route: Route): Groups {
    const groups = groupTickets(route, this.awaitingUserIn(map));
    groups.needsYou.push(...groupTickets(route, undefined, route.effort.builds).needsYou);
    const needed = new Set(this.dispatch.needsIn(map).map(({ handle }) => handle));
    for (const group of ['decided', 'outOfScope', 'superseded'] as const) {
      groups.needsYou.push(...groups[group].filter(({ handle }) => needed.has(handle)));
      groups[group] = groups[group].filter(({ handle }) => !needed.has(handle));
    }
    return groups;
  }

  /** How many tickets of these maps are under Needs you, apart from this one. */
  countWaiting(maps: readonly OpenMap[], except: Ticket): number {
    const waiting = maps.flatMap((map) => (map.assessment ? this.groupsIn(map, map.assessment.route).needsYou : []));
    return waiting.filter((ticket) => ticket !== except).length;
  }

  async remember(token: string): Promise<void> {
    await this.state.update(KEY, [...this.state.get<string[]>(KEY, []), token].slice(-MOST));
  }
}
