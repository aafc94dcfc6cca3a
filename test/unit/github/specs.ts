/** Specs and build tickets, made as `gh issue create` would make them for the upstream skills. */
import { listMaps } from '../../../src/trackers/github/list-maps';

export const READY = ['ready-for-agent'];

export const specText = (notes = 'None.', outOfScope = 'Cakes.') =>
  [
    '## Problem Statement\n\nPeople queue for bread.',
    '## Solution\n\nThey order ahead.',
    '## User Stories\n\n1. As a customer, I want to order, so that I need not queue',
    '## Implementation Decisions\n\n- One page',
    `## Out of Scope\n\n${outOfScope}`,
    `## Further Notes\n\n${notes}\n`,
  ].join('\n\n');

export const buildText = (parent, blockers = []) =>
  [
    ...(parent ? [`## Parent\n\n#${parent.number}`] : []),
    '## What to build\n\nA page of loaves.',
    '## Acceptance criteria\n\n- [ ] It lists rye\n- [x] It loads',
    `## Blocked by\n\n${blockers.map(({ number }) => `- #${number}`).join('\n') || 'None — can start immediately'}\n`,
  ].join('\n\n');

export const addSpec = ({ shop }, more = {}) =>
  shop.addIssue({ title: 'Ordering', body: specText(), labels: READY, ...more });

/** `names` is the issue in its Parent section, and `after` are those in its Blocked by section. */
export const addBuild = ({ shop }, title, { names, after, ...more } = {}) =>
  shop.addIssue({ title, body: buildText(names, after), labels: READY, ...more });

export const listing = (place) => listMaps(place.accessFor().client, place.repository, { building: true });

/** The titles of what `list` and the editor would show. */
export async function listed(place) {
  const { maps, building } = await listing(place);
  return [...maps.map(({ address }) => address), ...building].map(({ number }) => place.shop.issue(number).title);
}
