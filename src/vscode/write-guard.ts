import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { Blocked } from '../model/errors';
import { isSamePath } from '../system/same-path';

export class UnsavedChanges extends Blocked {
  constructor(readonly uri: vscode.Uri) {
    super(`${vscode.workspace.asRelativePath(uri)} has unsaved changes. Save or discard them, then try again.`);
  }
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) throw new Blocked('This workspace is not trusted, so its maps are read-only.');
}

export function guardWrite(path: string): void {
  requireTrust();
  const unsaved = vscode.workspace.textDocuments.find(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && existsSync(uri.fsPath) && isSamePath(uri.fsPath, path),
  );
  if (unsaved) throw new UnsavedChanges(unsaved.uri);
}
