import { allTickets } from '../../model/effort';
import { hasMap } from '../../model/spec';
import { isFinished } from '../../model/ticket';
import type { App } from '../app';
import { isRead, type OpenMap } from '../maps';
import { CHART_TALK } from '../welcome';
import { MapRows } from './map-rows';
import { noticeRow } from './notice-row';
import type { Row } from './row';
import { tooltip } from './tooltips';
import { mapTraits } from './traits';

const CHARTING: Row = {
  id: 'charting',
  label: 'Continue Charting',
  description: 'a conversation is open',
  icon: 'bell-dot',
  color: 'list.warningForeground',
  command: 'wayfinder.chart',
};

/** A finished map stays in view while dispatch waits for the user in it. */
export function isFolded({ maps, dispatch }: App, map: OpenMap): boolean {
  return maps.isQuiet(map) && (maps.isHidden(map) || dispatch.needsIn(map).length === 0);
}

export function rootRows(app: App): Row[] {
  const { maps } = app;
  const live = maps.all.filter((map) => !isFolded(app, map));
  const quiet = maps.all.filter((map) => isFolded(app, map));
  // With no map, the empty view offers the same.
  const isCharting = maps.all.length > 0 && app.context.workspaceState.get(CHART_TALK) !== undefined;
  const rows = [
    ...(isCharting ? [CHARTING] : []),
    ...live.map((map) => mapRow(app, map, live.length <= 3)),
    ...app.trackers.flatMap((tracker) => tracker.rows?.() ?? []),
  ];
  if (quiet.length === 0) return rows;
  const label = quiet.some((map) => maps.isHidden(map)) ? 'Finished and hidden' : 'Finished';
  // With nothing else to show, a closed row would make the view look empty.
  const expanded = live.length === 0;
  const children = () => quiet.map((map) => mapRow(app, map, expanded && quiet.length === 1));
  // The editor remembers whether a row is open by its id, so the id changes when the default does.
  const id = `finished ${String(expanded)}`;
  return [...rows, { id, label, description: String(quiet.length), icon: 'archive', expanded, children }];
}

function mapRow(app: App, map: OpenMap, expanded: boolean): Row {
  const traits = ['map', app.maps.isHidden(map) ? 'hidden' : 'shown', map.pinned && 'pinned'];
  const common = { id: map.location, map: map.location, traits };
  const notices = (map.notices ?? []).map((notice, at) => noticeRow(map.location, notice, at));
  if (!isRead(map)) {
    return {
      ...common,
      label: map.name,
      description: map.error,
      icon: 'error',
      color: 'errorForeground',
      ...(notices.length > 0 ? { expanded, children: () => notices } : { command: 'wayfinder.openSource' }),
    };
  }
  const { assessment } = map;
  const { effort } = assessment;
  return {
    ...common,
    traits: [...common.traits, ...mapTraits(map.assessment)],
    label: effort.title,
    description: [
      `${allTickets(effort).filter(isFinished).length} of ${allTickets(effort).length}`,
      map.staleness ?? map.server ?? effort.backend,
      effort.isClosed && 'closed',
    ]
      .filter(Boolean)
      .join(' · '),
    icon: hasMap(effort) ? 'map' : 'book',
    tooltip: () =>
      tooltip(effort.title, [map.name, effort.status].filter(Boolean).join(' · '), [['Destination', effort.goal]]),
    expanded,
    children: () => [...notices, ...new MapRows(app, map, assessment).all()],
  };
}
