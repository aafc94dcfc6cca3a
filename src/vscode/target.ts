import * as vscode from 'vscode';
import { allTickets } from '../model/effort';
import { whyMapIsClosed } from '../model/eligibility';
import { Blocked, InputError } from '../model/errors';
import { describeStanding } from '../model/groups';
import type { Ticket } from '../model/ticket';
import { findTicket } from '../app/find-ticket';
import { inert } from './inert';
import { issueOfDocument } from './issue-documents';
import { requireTrust } from './write-guard';
import { isRead, type Maps, type ReadMap } from './maps';

/** What a command is about. Tree rows and webviews pass one; from the palette there is none, and the user is asked. */
export interface Target {
  map?: string;
  handle?: string;
  /** The text of a fog entry. */
  fog?: string;
  line?: number;
  /** What a row offers to copy. */
  text?: string;
  /** Something of a tracker's that is not part of a map, such as a host or a repository. */
  url?: string;
  /** The document whose editor the command was run from. */
  file?: vscode.Uri;
}

/** A page behind the picker can take the focus back, which would otherwise close it. */
const PICKING = { matchOnDescription: true, ignoreFocusOut: true };

/** The user dismissed a question, which ends the command quietly. */
export class Cancelled extends Error {}

export class NeedsReconciling extends Blocked {
  constructor(
    message: string,
    readonly map: string,
  ) {
    super(message);
  }
}

export async function orCancel<T>(asked: Thenable<T | undefined>): Promise<T> {
  const answer = await asked;
  if (answer === undefined) throw new Cancelled();
  return answer;
}

/** A quick pick whose dismissal ends the command. With `none`, an empty list is refused in those words. */
export async function pick<Item extends vscode.QuickPickItem>(
  items: Item[],
  { none, ...options }: vscode.QuickPickOptions & { none?: string },
): Promise<Item> {
  if (none !== undefined && items.length === 0) throw new InputError(none);
  return orCancel(vscode.window.showQuickPick(items, options));
}

/** An input box whose dismissal ends the command. */
export function askText(options: vscode.InputBoxOptions): Promise<string> {
  return orCancel(vscode.window.showInputBox({ ignoreFocusOut: true, ...options }));
}

/** The map or ticket that a file holds. */
export function targetOfFile(maps: Maps, uri: vscode.Uri): Target | undefined {
  const issue = issueOfDocument(uri);
  if (issue) return maps.get(issue.map)?.assessment?.route.ticket(issue.handle) ? issue : { map: issue.map };
  for (const map of maps.all.filter(isRead)) {
    const folder = map.uriOf('.');
    if (folder.scheme !== 'file' || !uri.fsPath.startsWith(folder.fsPath)) continue;
    const handle = uri.path.slice(folder.path.length + 1);
    if (handle === map.assessment.effort.handle) return { map: map.location };
    if (allTickets(map.assessment.effort).some((ticket) => ticket.handle === handle))
      return { map: map.location, handle };
  }
  return undefined;
}

export async function chooseMap(maps: Maps, target: Target): Promise<ReadMap> {
  if (target.map !== undefined) {
    const map = maps.get(target.map);
    if (!map || !isRead(map)) throw new InputError(map?.error ?? 'That map is no longer in this workspace.');
    return map;
  }
  const read = maps.all.filter(isRead);
  const live = read.filter((map) => !maps.isQuiet(map));
  const [only] = read.length === 1 ? read : live.length === 1 ? live : [];
  const openFile = vscode.window.activeTextEditor && targetOfFile(maps, vscode.window.activeTextEditor.document.uri);
  if (openFile) return chooseMap(maps, openFile);
  if (only) return only;
  const items = [...live, ...read.filter((map) => maps.isQuiet(map))].map((map) => ({
    label: inert(map.assessment.effort.title),
    description: inert(map.name),
    map,
  }));
  const none = 'There is no Wayfinder map in this workspace.';
  return (await pick(items, { placeHolder: 'Which map?', none, ...PICKING })).map;
}

/** The map as it is now. One that cannot be changed is refused before the user has typed anything. */
export async function chooseChangeableMap(maps: Maps, target: Target): Promise<ReadMap> {
  requireTrust();
  const chosen = await chooseMap(maps, target);
  await chosen.refresh();
  const map = await chooseMap(maps, { map: chosen.location });
  const { effort } = map.assessment;
  const closed = whyMapIsClosed(effort);
  if (closed) throw effort.status === 'SUPERSEDED' ? new Blocked(closed) : new NeedsReconciling(closed, map.location);
  return map;
}

/** The target's ticket, or else one of those that fit. `none` is the error when no ticket fits. */
export async function chooseTicket(
  map: ReadMap,
  target: Target,
  { prompt, none, fits }: { prompt: string; none: string; fits: (ticket: Ticket) => boolean },
): Promise<Ticket> {
  const { effort } = map.assessment;
  if (target.handle !== undefined) return findTicket(effort, target.handle);
  const items = allTickets(effort)
    .filter(fits)
    .map((ticket) => ticketItem(map, ticket));
  return (await pick(items, { placeHolder: prompt, none, ...PICKING })).ticket;
}

export function chooseFrontierTicket(map: ReadMap, target: Target, prompt: string): Promise<Ticket> {
  const fits = (ticket: Ticket) => map.assessment.route.isOnFrontier(ticket);
  return chooseTicket(map, target, { prompt, none: 'Nothing is on the frontier.', fits });
}

export function ticketItem(map: ReadMap, ticket: Ticket): vscode.QuickPickItem & { ticket: Ticket } {
  const standing = describeStanding(map.assessment.route, ticket, Date.now());
  return { label: inert(ticket.title), description: inert([ticket.id, standing].filter(Boolean).join(' · ')), ticket };
}
