import { isOffered, type Operation } from '../app/operation';
import { addTicket } from '../app/operations/add-ticket';
import { claim, release } from '../app/operations/claim';
import { supersedeMap } from '../app/operations/edit-map';
import { editTicket } from '../app/operations/edit-ticket';
import { dropFog } from '../app/operations/fog';
import { reopen, ruleOut, stillHolds } from '../app/operations/restate';
import { supersede } from '../app/operations/supersede';
import { cutIntoTickets, writeSpec } from '../app/operations/write-spec';
import type { Assessment } from '../model/assessment';
import { allTickets } from '../model/effort';
import { offeredOn } from './tree/traits';

/** The context keys that decide what the palette offers. Each asks the rule of the operation behind its commands. */
export function paletteContext(maps: Assessment[]): Record<string, boolean> {
  const onMap = <Input>(operation: Operation<Input>) => maps.some(({ route }) => isOffered(operation, route));
  const onTicket = <Input extends { ticket: string }>(operation: Operation<Input>) =>
    maps.some(({ route, effort }) => allTickets(effort).some(offeredOn(route, operation)));
  return {
    hasTicket: maps.some(({ effort }) => allTickets(effort).length > 0),
    hasWritableMap: maps.some(({ effort }) => !effort.isReadOnly),
    lacksBoundaries: maps.some(({ route, gate }) => !gate.boundaries.met && isOffered(addTicket, route)),
    hasLooseBlockers: maps.some(
      ({ route, effort }) => isOffered(editTicket, route) && effort.tickets.some((ticket) => ticket.hasLooseBlockers),
    ),
    canChangeMap: onMap(addTicket),
    canRetireMap: onMap(supersedeMap),
    canClaim: onMap(claim),
    canWriteSpec: onMap(writeSpec),
    canCutSpec: onMap(cutIntoTickets),
    hasFog: onMap(dropFog),
    hasClaim: onTicket(release),
    canEditTicket: onTicket(editTicket),
    canRuleOut: onTicket(ruleOut),
    canReopen: onTicket(reopen),
    canSupersede: onTicket(supersede),
    hasDoubt: onTicket(stillHolds),
  };
}
