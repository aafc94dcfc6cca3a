// Opens the packaged extension in a real VS Code (code-server in Chromium) for the journeys.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { launchBrowser } from '../../scripts/lib/browser.mjs';
import { installExtension, startCodeServer } from '../../scripts/lib/code-server.mjs';
import { profileIn } from '../../scripts/lib/profile.mjs';
import {
  copyExample,
  initRepository,
  makeScratchFolder,
  removeFolder,
  writeFileWithFolders,
} from '../../scripts/lib/scratch.mjs';
import { EditorWindow } from './editor-window';

export { eventually } from './eventually';

const EXTENSION_ID = 'wayfinder.wayfinder';
const STEP_TIMEOUT_MS = 30_000;

const THEMES = {
  dark: { name: 'Default Dark Modern', selector: '.vs-dark' },
  light: { name: 'Default Light Modern', selector: '.vs' },
  'high-contrast': { name: 'Default High Contrast', selector: '.hc-black' },
};

const TEST_SETTINGS = {
  'security.workspace.trust.enabled': false,
  // In a browser the default is to save at once, which no desktop user sees.
  'files.autoSave': 'off',
  'workbench.reduceMotion': 'on',
  // A pinned copy of a parent row would cover the row that a test wants to click.
  'workbench.tree.enableStickyScroll': false,
};

export const openWindows = new Set();
const scratchFolders = [];
let browser;
let shared;

export async function startSharedEditor() {
  const profile = profileIn(scratchFolder());
  installExtension(profile);
  shared = await serve(profile, {});
  browser = await launchBrowser();
  return profile;
}

export async function stopSharedEditor() {
  for (const editor of [...openWindows]) await editor.close();
  await browser?.close();
  await shared?.server.stop();
  scratchFolders.splice(0).forEach(removeFolder);
}

/** A git repository that holds one effort of the example, so that no command asks which map. */
export function exampleRepository(effort = 'offline-sync') {
  const folder = copyExample(scratchFolder());
  const efforts = join(folder, '.scratch');
  for (const name of readdirSync(efforts)) if (name !== effort) removeFolder(join(efforts, name));
  return folder;
}

/** A git repository that holds `files`, given as `{ path: content }`. It is removed when the journeys end. */
export function scratchRepository(files = {}) {
  const folder = join(scratchFolder(), 'project');
  for (const [path, content] of Object.entries(files)) writeFileWithFolders(join(folder, path), content);
  return initRepository(folder);
}

/**
 * Opens a window on `folder`, which may also be a .code-workspace file. One opened inside a test closes after it.
 *
 * Windows that are open together share user settings and global storage, as on a desktop. The first starts with empty
 * storage, unless `keepStorage` is set. `env` adds variables to the extension host, at the cost of a server, and so
 * settings and storage, of its own.
 */
export async function openEditor({ folder, settings, theme = 'dark', viewport, env, keepStorage = false }) {
  const instance = env ? await servePrivately(env) : shared;
  const { profile, server, windows } = instance;
  const globalStorage = join(profile.globalStorage, EXTENSION_ID);
  if (windows.size === 0 && !keepStorage) removeFolder(globalStorage);
  profile.writeSettings({ ...TEST_SETTINGS, 'workbench.colorTheme': THEMES[theme].name, ...settings });

  const context = await browser.newContext({
    viewport: viewport ?? { width: 1280, height: 800 },
    permissions: ['clipboard-read', 'clipboard-write'],
    locale: 'en-US',
  });
  context.setDefaultTimeout(STEP_TIMEOUT_MS);
  const editor = new EditorWindow(await context.newPage(), {
    folder,
    globalStorage,
    themeSelector: THEMES[theme].selector,
    async onClosed() {
      windows.delete(editor);
      openWindows.delete(editor);
      if (instance !== shared) await server.stop();
    },
  });
  windows.add(editor);
  openWindows.add(editor);
  await editor.load(server.url(folder.endsWith('.code-workspace') ? { workspace: folder } : { folder }));
  return editor;
}

async function serve(profile, env) {
  // Workers' worktrees go in the data folder, which must not be the real one.
  const data = { XDG_DATA_HOME: join(profile.folder, 'data') };
  return { profile, server: await startCodeServer(profile, { env: { ...data, ...env } }), windows: new Set() };
}

function servePrivately(env) {
  const profile = profileIn(scratchFolder());
  installExtension(profile);
  return serve(profile, env);
}

function scratchFolder() {
  const folder = makeScratchFolder();
  scratchFolders.push(folder);
  return folder;
}
