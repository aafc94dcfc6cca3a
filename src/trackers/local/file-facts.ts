import type { MapFacts } from '../../model/effort';
import type { TicketFacts } from '../../model/ticket';

/** Whoever can edit a file has write access. */
const FILE = { isTrusted: true, labels: [], permanentKey: null };

export const MAP_FILE_FACTS: MapFacts = { ...FILE, backend: 'local', hasAccounts: false, isClosed: false };
export const TICKET_FILE_FACTS: TicketFacts = { ...FILE, assignees: [], aliases: [], hasLooseBlockers: false };
