/** Runs a prototype's HTML file in a frame that has no origin, no network and no way to speak to the extension. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import * as vscode from 'vscode';
import { isUrl, linkPath } from '../../markdown/inline';
import { InputError } from '../../model/errors';
import { isInside, realPath } from '../../system/paths';
import { requireTrust } from '../write-guard';

const MOST_BYTES = 10 * 1024 * 1024;

const ASSET_TYPES: Partial<Record<string, string>> = {
  '.js': 'text/javascript;charset=utf-8',
  '.mjs': 'text/javascript;charset=utf-8',
  '.css': 'text/css;charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};

/** The frame inherits this. With no `frame-src`, it cannot go to another address either. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; style-src 'unsafe-inline' data:; img-src data: blob:; font-src data:; base-uri 'none'; form-action 'none'";

/** The policy does not cover WebRTC. */
const PRELUDE = '<!doctype html><script>delete self.RTCPeerConnection; delete self.webkitRTCPeerConnection</script>';

/** The frame can load no file, so the scripts, styles and pictures that the page names in its own folder go inside it. */
function withAssets(path: string): string {
  let bytes = 0;
  const read = (file: string) => {
    bytes += statSync(file).size;
    if (bytes > MOST_BYTES) throw new InputError('A prototype is tried here only up to 10 MB, with its own files.');
    return readFileSync(file);
  };
  const folder = dirname(path);
  const page = new TextDecoder().decode(read(path));
  return page.replace(/\b(src|href)=(["'])([^"'<>]+)\2/gi, (whole, name: string, _, target: string) => {
    const file = resolve(folder, `./${linkPath(target)}`);
    const type = ASSET_TYPES[extname(file).toLowerCase()];
    if (!type || isUrl(target) || !existsSync(file) || !isInside(folder, realPath(file))) return whole;
    return `${name}="data:${type};base64,${read(file).toString('base64')}"`;
  });
}

export function tryPrototype(path: string): void {
  requireTrust();
  const source = (PRELUDE + withAssets(path)).replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  const options = { enableScripts: true, localResourceRoots: [], retainContextWhenHidden: true };
  const panel = vscode.window.createWebviewPanel(
    'wayfinder.prototype',
    basename(path),
    vscode.ViewColumn.Beside,
    options,
  );
  panel.webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <meta http-equiv="x-dns-prefetch-control" content="off">
    <style>iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0; background: white; color-scheme: light; }</style>
  </head>
  <body><iframe title="Prototype" sandbox="allow-scripts allow-forms" srcdoc="${source}"></iframe></body>
</html>`;
}
