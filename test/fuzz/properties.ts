import { BLOCKERS } from './blockers';
import { MAP_EDITS } from './map-edits';
import { PACKETS } from './packets';
import { READER } from './reader';
import { TICKET_EDITS } from './ticket-edits';

export const PROPERTIES = Object.fromEntries(
  Object.entries({
    reader: READER,
    blockers: BLOCKERS,
    packets: PACKETS,
    edits: { ...TICKET_EDITS, ...MAP_EDITS },
  }).flatMap(([group, properties]) =>
    Object.entries(properties).map(([name, property]) => [`${group}: ${name}`, property]),
  ),
);
