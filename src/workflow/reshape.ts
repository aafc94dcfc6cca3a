/** Changes to the map itself: its tickets, fog and boundaries. */
import { addEntries, removeFog } from '../format/list-edits';
import {
  addMapStatus,
  appendToSection,
  formatBoundary,
  setAcceptor,
  setMapStatus,
  setSection,
} from '../format/map-edits';
import { readMapText } from '../format/map-reader';
import { protect } from '../format/protect';
import type { EditableText } from '../markdown/editable-text';
import { escapeInline } from '../markdown/inline';
import type { Effort, MapEntry } from '../model/effort';
import { Blocked, InputError, required } from '../model/errors';
import { titleKey, type DraftTicket } from '../model/plan';
import type { Ticket } from '../model/ticket';
import { oneLine, quoteTitles } from '../model/words';
import { settleAfter } from './completion';
import { editMap } from './map-index';
import { createTickets, runPlan } from './plans';
import { checkDrafts, readOpenMap } from './preconditions';
import { settle } from './settle';
import type { Tracker } from './tracker';

export function addTicket(tracker: Tracker, draft: DraftTicket): Promise<Ticket[]> {
  return tracker.change(async (writer) => {
    const created = await createTickets(writer, checkDrafts(await readOpenMap(writer), [draft]));
    await settleAfter(writer, `“${oneLine(draft.title)}” is added`);
    return created;
  });
}

function findFog({ fog }: Effort, name: string): MapEntry {
  const entry = fog.find(({ text }) => text === name) ?? fog.find(({ title }) => titleKey(title) === titleKey(name));
  if (entry) return entry;
  throw new InputError(`The map has no fog “${name}”.${fog.length > 0 ? ` It has ${quoteTitles(fog, 8)}.` : ''}`);
}

/** Turns one patch of fog into tickets, and removes it once they all exist. */
export function graduateFog(tracker: Tracker, fog: string, drafts: readonly DraftTicket[]): Promise<Ticket[]> {
  return tracker.change(async (writer) => {
    const effort = await readOpenMap(writer, 'graduate');
    if (drafts.length === 0) throw new Blocked('Fog turns into at least one ticket. To drop it, rule it out of scope.');
    const created = await runPlan(writer, {
      tickets: checkDrafts(effort, drafts),
      purpose: { kind: 'graduate', fog: findFog(effort, fog).text },
    });
    await settle(writer, [], false);
    return created;
  });
}

function changeMapText(tracker: Tracker, edit: (text: EditableText, effort: Effort) => void): Promise<void> {
  return tracker.change(async (writer) => {
    const effort = await readOpenMap(writer);
    await editMap(
      writer,
      (text) => {
        edit(text, effort);
      },
      false,
    );
    await settle(writer, [], false);
  });
}

export function addFog(tracker: Tracker, fog: string): Promise<void> {
  return changeMapText(tracker, (text) => {
    const entry = escapeInline(required('fog', fog, 'Say what is still unclear.'));
    addEntries(text, 'fog', [entry]);
    if (!readMapText(text.text).about.fog.some((added) => added.text === entry)) {
      throw new Blocked(
        `“${oneLine(fog)}” would read as no fog at all. Say what is unclear, without brackets around it.`,
      );
    }
  });
}

export function ruleOutFog(tracker: Tracker, fog: string, reason: string): Promise<void> {
  return changeMapText(tracker, (text, effort) => {
    const entry = findFog(effort, fog);
    removeFog(text, entry);
    const why = escapeInline(required('reason', reason, 'Say why it is out of scope.'));
    addEntries(text, 'outOfScope', [`${oneLine(entry.text)} — ${why}`]);
  });
}

export interface Boundaries {
  destination?: string;
  scope?: string[];
  acceptance?: string[];
  /** An empty list states that nothing is. */
  outOfScope?: string[];
  acceptor?: string;
}

/** Adds what is given to what the map says already. */
export function stateBoundaries(
  tracker: Tracker,
  { destination, scope, acceptance, outOfScope, acceptor }: Boundaries,
): Promise<void> {
  return changeMapText(tracker, (text, effort) => {
    if (destination && !effort.destination) setSection(text, 'destination', protect(destination));
    if (scope?.length) appendToSection(text, 'destination', formatBoundary('Scope', scope));
    if (acceptance?.length) appendToSection(text, 'destination', formatBoundary('Acceptance', acceptance));
    if (outOfScope?.length === 0 && !effort.outOfScopeStated) addEntries(text, 'outOfScope', ['None.']);
    addEntries(text, 'outOfScope', (outOfScope ?? []).map(escapeInline));
    if (acceptor) setAcceptor(text, acceptor);
  });
}

export function supersedeMap(tracker: Tracker): Promise<void> {
  return tracker.change(async (writer) => {
    await editMap(writer, (text) => {
      setMapStatus(text, 'SUPERSEDED');
      if (readMapText(text.text).about.status !== 'SUPERSEDED') addMapStatus(text, 'SUPERSEDED');
    });
  });
}
