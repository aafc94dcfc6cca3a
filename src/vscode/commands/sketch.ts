import * as vscode from 'vscode';
import { sketchRoute } from '../../format/packets/sketch';
import { chartInputSchema, type ChartInput } from '../../model/chart-input';

/** Opens an untitled document, with the first hint selected so that typing replaces it. */
export async function openSketch(input: ChartInput = chartInputSchema.parse({})): Promise<void> {
  const { text } = sketchRoute(input);
  const document = await vscode.workspace.openTextDocument({ language: 'markdown', content: text });
  const hint = /<!--.*-->/.exec(document.getText());
  const selection = hint
    ? new vscode.Range(document.positionAt(hint.index), document.positionAt(hint.index + hint[0].length))
    : undefined;
  await vscode.window.showTextDocument(document, { selection });
}
