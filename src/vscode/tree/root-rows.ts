import { isFinished } from '../../model/ticket';
import type { App } from '../app';
import { isRead, type OpenMap } from '../maps';
import { noticeRow, repositoryRows } from './github-rows';
import { MapRows } from './map-rows';
import type { Row } from './row';
import { tooltip } from './tooltips';
import { mapTraits } from './traits';

export function rootRows(app: App): Row[] {
  const { maps } = app;
  const live = maps.all.filter((map) => !maps.isQuiet(map));
  const quiet = maps.all.filter((map) => maps.isQuiet(map));
  const rows = [...live.map((map) => mapRow(app, map, live.length <= 3)), ...repositoryRows(app)];
  if (quiet.length === 0) return rows;
  const label = quiet.some((map) => maps.isHidden(map)) ? 'Finished and hidden' : 'Finished';
  // With nothing else to show, a closed row would make the view look empty.
  const alone = live.length === 0;
  const children = () => quiet.map((map) => mapRow(app, map, alone && quiet.length === 1));
  return [
    ...rows,
    {
      id: `finished ${String(alone)}`,
      label,
      description: String(quiet.length),
      icon: 'archive',
      expanded: alone,
      children,
    },
  ];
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
      `${effort.tickets.filter(isFinished).length} of ${effort.tickets.length}`,
      map.staleness ?? (effort.issue ? 'GitHub' : effort.backend),
      effort.issue?.open === false && 'closed',
    ]
      .filter(Boolean)
      .join(' · '),
    icon: 'map',
    tooltip: () =>
      tooltip(effort.title, [map.name, effort.status].filter(Boolean).join(' · '), [['Destination', effort.goal]]),
    expanded,
    children: () => [...notices, ...new MapRows(app, map, assessment).all()],
  };
}
