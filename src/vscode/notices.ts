import * as vscode from 'vscode';
import { Blocked, InputError, messageOf } from '../model/errors';
import type { App } from './app';
import { inert } from './inert';
import { UnsavedChanges } from './local-map';
import { Cancelled, orCancel } from './target';

type Offers = Record<string, () => unknown>;

/** Shows a notification with buttons, and does not wait for it to be dismissed. */
export function offer(level: 'info' | 'warning' | 'error', message: string, offers: Offers = {}): void {
  const { showInformationMessage, showWarningMessage, showErrorMessage } = vscode.window;
  const show = { info: showInformationMessage, warning: showWarningMessage, error: showErrorMessage }[level];
  void show(inert(message), ...Object.keys(offers)).then((choice) => choice && offers[choice]?.());
}

/** Goes on only if the user presses `button`. */
export async function confirm(question: string, detail: string, button: string): Promise<void> {
  await orCancel(vscode.window.showWarningMessage(inert(question), { modal: true, detail: inert(detail) }, button));
}

/** Says what went wrong, and offers what to do about it. */
export function showFailure(app: App, error: unknown): void {
  if (error instanceof Cancelled) return;
  const message = messageOf(error);
  if (error instanceof UnsavedChanges) {
    offer('warning', message, { 'Show File': () => vscode.window.showTextDocument(error.uri) });
  } else if (error instanceof Blocked && !vscode.workspace.isTrusted) {
    offer('warning', message, { 'Manage Trust': () => vscode.commands.executeCommand('workbench.trust.manage') });
  } else if (error instanceof Blocked || error instanceof InputError) {
    offer('warning', message);
  } else {
    app.log.error(error instanceof Error ? error : message);
    offer('error', message, {
      'Show Log': () => {
        app.log.show();
      },
    });
  }
}
