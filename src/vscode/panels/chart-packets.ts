import * as vscode from 'vscode';
import { InputError } from '../../model/errors';
import type { PacketSource } from '../../../webview/chart/messages';
import { orCancel } from '../target';

/** Fetches the text that may hold a packet. While Chart has the focus no text editor has, so it remembers the selection. */
export class PacketSources implements vscode.Disposable {
  private selected = selectedText(vscode.window.activeTextEditor);
  private readonly subscription = vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
    this.noteSelection(textEditor);
  });

  noteSelection(editor = vscode.window.activeTextEditor): void {
    this.selected = selectedText(editor) || this.selected;
  }

  async read(source: PacketSource): Promise<string> {
    if (source === 'clipboard') return vscode.env.clipboard.readText();
    if (source === 'selection') {
      if (!this.selected) throw new InputError('Nothing is selected. Select the packet in an editor, then come back.');
      return this.selected;
    }
    const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
    const files = vscode.window.showOpenDialog({ title: 'Choose a grill-route-v1 Packet', defaultUri });
    const file = await orCancel(files.then((chosen) => chosen?.[0]));
    return (await vscode.workspace.openTextDocument(file)).getText();
  }

  dispose(): void {
    this.subscription.dispose();
  }
}

function selectedText(editor: vscode.TextEditor | undefined): string {
  return editor?.document.getText(editor.selection) ?? '';
}
