import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import type { ZodType } from 'zod';
import type { App } from '../app';
import { showFailure } from '../notices';

export interface Page<Incoming> {
  /** The folder under webview/ that draws it. */
  name: string;
  /** Every message that the page may send. Anything else is dropped. */
  messages: ZodType<Incoming>;
  receive(message: Incoming): unknown;
}

export function createPanel(name: string, title: string): vscode.WebviewPanel {
  return vscode.window.createWebviewPanel(`wayfinder.${name}`, title, vscode.ViewColumn.Active, {
    enableFindWidget: true,
  });
}

/** Loads one of our pages into a panel. The page can run our script and use our styles, and can reach nothing else. */
export function loadPage<Incoming>(
  app: App,
  panel: vscode.WebviewPanel,
  page: Page<Incoming>,
  ...owned: vscode.Disposable[]
): void {
  const { webview } = panel;
  const folder = vscode.Uri.joinPath(app.context.extensionUri, 'dist', 'webview');
  const asset = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  const nonce = randomBytes(16).toString('hex');
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  const icon = (theme: string) => vscode.Uri.joinPath(app.context.extensionUri, 'media', 'icons', `tab-${theme}.svg`);
  panel.iconPath = { light: icon('light'), dark: icon('dark') };
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Wayfinder</title>
    <link rel="stylesheet" href="${asset(`${page.name}.css`)}">
  </head>
  <body><script type="module" nonce="${nonce}" src="${asset(`${page.name}.js`)}"></script></body>
</html>`;

  const listener = webview.onDidReceiveMessage(async (message: unknown) => {
    const parsed = page.messages.safeParse(message);
    try {
      if (parsed.success) await page.receive(parsed.data);
      else app.log.warn(`The ${page.name} page sent a message that it should not have: ${parsed.error.message}`);
    } catch (error) {
      showFailure(app, error);
    }
  });
  panel.onDidDispose(() => {
    vscode.Disposable.from(listener, ...owned).dispose();
  });
}
