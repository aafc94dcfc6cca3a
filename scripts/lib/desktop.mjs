import { join } from 'node:path';
import { hasDisplay } from './programs.mjs';
import { cache } from './project.mjs';

/** Set in VS Code's own terminals and tasks, it would make the editor that we start run as plain Node. */
delete process.env.ELECTRON_RUN_AS_NODE;

/** The path of a downloaded desktop VS Code, or undefined where there is no display or the download fails. */
export async function downloadDesktopEditor() {
  if (!hasDisplay()) return undefined;
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  try {
    // A fixed version is downloaded once and then works offline. This is the oldest that the extension supports.
    return await downloadAndUnzipVSCode({ version: '1.101.2', cachePath: join(cache, 'vscode') });
  } catch (error) {
    console.warn(`VS Code could not be downloaded (${error.message ?? error}). Trying code-server instead.`);
    return undefined;
  }
}
