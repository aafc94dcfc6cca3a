import * as vscode from 'vscode';
import type { Progress } from '../app/plans';
import { inert } from './inert';

/** Runs work that writes a plan, under a notification that counts its tickets and can cancel it. */
export async function withPlanProgress<T>(title: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: inert(title), cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    const stop = new AbortController();
    token.onCancellationRequested(() => {
      stop.abort();
    });
    const report = (_done: number, total: number, step: string) => {
      progress.report({ message: inert(step), increment: 100 / total });
    };
    return work({ report, signal: stop.signal });
  });
}
