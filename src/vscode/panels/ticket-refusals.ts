/** Finds out when the cause of a refusal in the ticket editor is gone. */
import * as vscode from 'vscode';
import { checkOutcome, type FieldErrors } from '../../model/closing-gate';
import { whyMapIsClosed, whyNotFree } from '../../model/eligibility';
import { Blocked, messageOf } from '../../model/errors';
import type { Outcome } from '../../model/outcome';
import { coalesce } from '../../system/coalesce';
import { checkArtifacts } from '../../app/artifacts';
import type { App } from '../app';
import type { ReadMap } from '../maps';
import { UnsavedChanges } from '../write-guard';

export interface Refused {
  map: ReadMap;
  handle: string;
  error: unknown;
  /** What was handed in, if that was an outcome. */
  outcome?: Outcome;
  worktree?: string;
}

/** All that a refusal can depend on, apart from what was typed and the files that it names. */
function circumstances({ map, handle }: Refused): string {
  const { route, effort } = map.assessment;
  const ticket = route.ticket(handle);
  return JSON.stringify([ticket, ticket && whyNotFree(route, ticket), whyMapIsClosed(effort), map.error]);
}

/** The fields that are still refused. It is undefined while the whole request would still be refused. */
async function recheck(refused: Refused, before: string): Promise<FieldErrors | undefined> {
  const { map, handle, error, outcome, worktree } = refused;
  const fields = error instanceof Blocked ? error.fields : {};
  const { route } = map.assessment;
  const ticket = route.ticket(handle);
  if (error instanceof UnsavedChanges) {
    const isUnsaved = ({ isDirty, uri }: vscode.TextDocument) => isDirty && uri.fsPath === error.uri.fsPath;
    return vscode.workspace.textDocuments.some(isUnsaved) ? undefined : {};
  }
  if (!outcome || !ticket || Object.keys(fields).length === 0)
    return circumstances(refused) === before ? undefined : {};
  const now = {
    ...(await checkArtifacts(outcome, map.tracker.roots, worktree, false)),
    ...checkOutcome(route, ticket, outcome, { kind: 'person', name: await map.userName() }),
  };
  return Object.fromEntries(Object.entries(now).filter(([field]) => field in fields));
}

/** Checks again when a map changes, a file appears or a document is saved, until nothing is left of the refusal. */
export function watchRefusal(
  { maps, log }: App,
  refused: Refused,
  lift: (remaining: FieldErrors) => void,
): vscode.Disposable {
  const before = circumstances(refused);
  let isWatching = true;
  const checkSoon = coalesce(async () => {
    const remaining = await recheck(refused, before);
    if (!isWatching || !remaining) return;
    lift(remaining);
    if (Object.keys(remaining).length === 0) watch.dispose();
  });
  const check = () => {
    checkSoon().catch((error: unknown) => {
      log.warn(messageOf(error));
    });
  };
  const files = vscode.workspace.createFileSystemWatcher('**', false, true, true);
  const watch = vscode.Disposable.from(
    { dispose: () => (isWatching = false) },
    files,
    files.onDidCreate(check),
    maps.onDidChange(check),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (!document.isDirty && document.uri.scheme === 'file') check();
    }),
    vscode.workspace.onDidCloseTextDocument(check),
  );
  return watch;
}
