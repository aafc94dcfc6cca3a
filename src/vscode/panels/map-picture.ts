import { gistOf } from '../../format/read/gist';
import { allTickets } from '../../model/effort';
import { groupOf } from '../../model/groups';
import { hasMap, isBuild } from '../../model/spec';
import { describeType, isFinished, type Ticket } from '../../model/ticket';
import { plural, shorten } from '../../model/words';
import type { Card, MapPicture } from '../../../webview/map/messages';
import type { App } from '../app';
import type { ReadMap } from '../maps';
import { MapRows } from '../tree/map-rows';
import type { Row } from '../tree/row';

const MOST_CARDS = 400;

const traitsOf = ({ traits = [] }: Row) => traits.filter(Boolean).join(' ');

function chooseTickets({ assessment: { effort, route } }: ReadMap): { tickets: Ticket[]; caveat?: string } {
  if (allTickets(effort).length <= MOST_CARDS) return { tickets: allTickets(effort) };
  const unfinished = route.unfinishedFreeFirst();
  const tickets = unfinished.slice(0, MOST_CARDS);
  const part = tickets.length < unfinished.length ? `${tickets.length} of its` : 'its';
  return {
    tickets,
    caveat: `This map is too large to draw whole, so only ${part} ${plural(unfinished.length, 'unfinished ticket')} are shown. Go to Ticket finds the others.`,
  };
}

/** Cards are made from the tree's rows, so the two say the same and offer the same. */
export function pictureOf(app: App, map: ReadMap): MapPicture {
  const { effort, route, gate } = map.assessment;
  const rows = new MapRows(app, map, map.assessment);
  const awaitsUser = app.claims.awaitingUserIn(map);
  const card = (ticket: Ticket): Card => {
    const row = rows.ticket(ticket);
    const type = describeType(ticket);
    const standing = (row.description ?? '').split(' · ').filter((part) => part !== type);
    return {
      handle: ticket.handle,
      id: ticket.id,
      title: ticket.title,
      type,
      group: groupOf(route, ticket, awaitsUser),
      icon: row.icon ?? '',
      standing: shorten(standing.join(' · '), 200),
      isHeld: route.heldBecause(ticket) !== undefined,
      isBuild: isBuild(ticket),
      blockers: route.blockersOf(ticket).map(({ handle }) => handle),
      traits: traitsOf(row),
    };
  };
  const { tickets, caveat } = chooseTickets(map);
  const next = rows.next();
  const { spec, builds } = effort;
  return {
    location: map.location,
    title: effort.title,
    next: [next.label, next.description].filter(Boolean).join(' · '),
    hasNext: next.command !== undefined,
    destination: hasMap(effort) ? shorten(gistOf(effort.goal), 240) : undefined,
    spec: spec && {
      handle: spec.handle,
      title: spec.title,
      standing:
        builds.length > 0 ? `${builds.filter(isFinished).length} of ${builds.length} finished` : 'no tickets yet',
      traits: 'spec',
    },
    cards: tickets.map(card),
    fog: effort.fog.slice(0, MOST_CARDS).map((entry) => ({ ...entry, traits: traitsOf(rows.fog(entry)) })),
    gate: Object.values(gate).map((condition) => ({
      ...condition,
      hasAction: rows.condition(condition).command !== undefined,
    })),
    caveat: [caveat, map.staleness && `${map.server ?? ''}: ${map.staleness}`].filter(Boolean).join(' '),
  };
}
