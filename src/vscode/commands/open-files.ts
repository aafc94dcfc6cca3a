import * as vscode from 'vscode';
import type { Maps } from '../maps';
import { targetOfFile } from '../target';
import { setContext } from '../workspace';

/** Only the top is looked at, since this runs as the user types. */
const SKETCH_LINES = 500;

function isSketch(document: vscode.TextDocument): boolean {
  if (document.languageId !== 'markdown') return false;
  const text = document.getText(new vscode.Range(0, 0, SKETCH_LINES, 0));
  return ['Destination', 'Unknowns / fog', 'Current frontier'].every((heading) => text.includes(`## ${heading}`));
}

/** Keeps the context keys that put a button on a ticket's file and on a sketch. */
export function watchOpenFiles(maps: Maps): vscode.Disposable {
  const published = new Map<string, string>();
  const publish = (key: string, fits: (document: vscode.TextDocument) => boolean) => {
    const documents = vscode.window.visibleTextEditors.map(({ document }) => document).filter(fits);
    // `resourcePath` is the file system's spelling in a local window, and the URI's in a remote one.
    const paths = documents.flatMap(({ uri }) => [uri.fsPath, uri.path]);
    if (published.get(key) === paths.join('\n')) return;
    published.set(key, paths.join('\n'));
    setContext({ [key]: paths });
  };
  const update = () => {
    publish('ticketFiles', ({ uri }) => targetOfFile(maps, uri)?.handle !== undefined);
    publish('sketchFiles', isSketch);
  };
  const provideCodeLenses = (document: vscode.TextDocument) => {
    if (!isSketch(document) || !vscode.workspace.isTrusted || !vscode.workspace.workspaceFolders?.length) return [];
    const command = { title: 'Promote Sketch to Chart', command: 'wayfinder.promoteSketch', arguments: [document.uri] };
    return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)];
  };
  update();
  return vscode.Disposable.from(
    maps.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    vscode.workspace.onDidOpenTextDocument(update),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.languageId === 'markdown') update();
    }),
    vscode.languages.registerCodeLensProvider({ language: 'markdown' }, { provideCodeLenses }),
  );
}
