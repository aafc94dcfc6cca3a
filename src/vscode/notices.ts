import * as vscode from 'vscode';
import { Blocked, InputError, messageOf } from '../model/errors';
import type { Completion } from '../app/completion';
import type { App } from './app';
import { inert } from './inert';
import { UnsavedChanges } from './write-guard';
import type { OpenMap } from './maps';
import { Cancelled, NeedsReconciling, orCancel } from './target';

type Offers = Record<string, () => unknown>;

/** Shows a notification with buttons, and does not wait for it to be dismissed. */
export function offer(level: 'info' | 'warning' | 'error', message: string, offers: Offers = {}): void {
  const { showInformationMessage, showWarningMessage, showErrorMessage } = vscode.window;
  const show = { info: showInformationMessage, warning: showWarningMessage, error: showErrorMessage }[level];
  void show(inert(message), ...Object.keys(offers)).then((choice) => choice && offers[choice]?.());
}

/** For a success that shows nowhere else. */
export function sayDone(message: string): void {
  vscode.window.setStatusBarMessage(`$(check) ${inert(message)}`, 4000);
}

export async function copy(what: string, text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  sayDone(`${what} copied`);
}

/** Goes on only if the user presses `button`. */
export async function confirm(question: string, detail: string, button: string): Promise<void> {
  await orCancel(vscode.window.showWarningMessage(inert(question), { modal: true, detail: inert(detail) }, button));
}

function reconcileButton(map: string): Offers {
  return { 'Reconcile Map': () => vscode.commands.executeCommand('wayfinder.reconcile', { map }) };
}

/** Warns if the ticket was changed but the map was not updated. Success already shows in the tree. */
export function showCompletion(map: OpenMap, { outcome, message }: Completion): void {
  if (outcome === 'RECONCILE_REQUIRED') offer('warning', message, reconcileButton(map.location));
}

/** Says what went wrong, and offers what to do about it. */
export function showFailure(app: App, error: unknown, retries: Offers = {}): void {
  if (error instanceof Cancelled) return;
  const message = messageOf(error);
  const remedies = app.trackers.flatMap((tracker) => Object.entries(tracker.remediesFor?.(error) ?? {}));
  if (error instanceof UnsavedChanges) {
    const showFile = async () => {
      await vscode.window.showTextDocument(error.uri);
      // The button closed the notification, which was the only way back to what the user typed.
      if (Object.keys(retries).length > 0) offer('warning', message, retries);
    };
    offer('warning', message, { ...retries, 'Show File': showFile });
  } else if (error instanceof NeedsReconciling) {
    offer('warning', message, reconcileButton(error.map));
  } else if (remedies.length > 0) {
    const buttons = remedies.map(([title, command]) => [title, () => vscode.commands.executeCommand(command)] as const);
    offer('warning', message, { ...retries, ...Object.fromEntries(buttons) });
  } else if (error instanceof Blocked && !vscode.workspace.isTrusted) {
    offer('warning', message, {
      ...retries,
      'Manage Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
    });
  } else if (error instanceof Blocked || error instanceof InputError) {
    offer('warning', message, retries);
  } else {
    app.log.error(error instanceof Error ? error : message);
    offer('error', message, {
      ...retries,
      'Show Log': () => {
        app.log.show();
      },
    });
  }
}
