// npm start [-- FOLDER]: builds the extension and opens an editor with it, on FOLDER or on a copy of the example.
import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, packageExtension } from './lib/build.mjs';
import { installExtension, startCodeServer } from './lib/code-server.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { downloadDesktopEditor } from './lib/desktop.mjs';
import { MissingProgramError, runScript, SetupError } from './lib/errors.mjs';
import { findCodeServer } from './lib/find-code-server.mjs';
import { profileIn } from './lib/profile.mjs';
import { findOnPath, hasDisplay, run } from './lib/programs.mjs';
import { cache, root } from './lib/project.mjs';
import { copyExample, makeScratchFolder } from './lib/scratch.mjs';

await runScript(async () => {
  const chosenFolder = parseFolder(process.argv.slice(2));
  ensureDependencies();
  build();
  const open = await chooseEditor();
  const folder = chosenFolder ?? copyExample(makeScratchFolder());
  console.log(`Opening ${folder}${chosenFolder ? '' : ', a scratch copy of the example'}.`);
  // The example is ours. Whether to trust any other folder is the user's decision.
  await open(folder, chosenFolder ? [] : ['--disable-workspace-trust']);
});

function parseFolder([argument, ...rest]) {
  if (argument === undefined) return undefined;
  if (argument.startsWith('-') || rest.length > 0) throw new SetupError('Usage: npm start [-- FOLDER]');
  // npm runs scripts from the project's root, and records where the user was in INIT_CWD.
  const folder = resolve(process.env.INIT_CWD ?? '.', argument);
  if (!existsSync(folder) || !statSync(folder).isDirectory()) throw new SetupError(`${folder} is not a folder.`);
  return folder;
}

async function chooseEditor() {
  const installed = hasDisplay() && findOnPath('code');
  if (installed) return (folder, flags) => openOnDesktop(installed, folder, flags);

  const downloaded = await downloadDesktopEditor();
  if (downloaded) {
    // An unpacked download has no set-uid helper for Chromium's sandbox, and many Linux systems then refuse to start it.
    const sandbox = process.platform === 'linux' ? ['--no-sandbox'] : [];
    return (folder, flags) => openOnDesktop(downloaded, folder, [...flags, ...sandbox, ...keptProfile('desktop').args]);
  }

  try {
    findCodeServer();
  } catch (error) {
    if (!(error instanceof MissingProgramError)) throw error;
    throw new SetupError(
      `No editor could be started. ${error.message}\n` +
        'On a desktop, installing VS Code (https://code.visualstudio.com) with its "code" command is enough.',
    );
  }
  return serveInBrowser;
}

function keptProfile(name) {
  const profile = profileIn(join(cache, 'profiles', name));
  if (!existsSync(profile.settingsFile)) profile.writeSettings();
  return profile;
}

function openOnDesktop(editor, folder, flags) {
  if (!run(editor, ['--new-window', `--extensionDevelopmentPath=${resolve(root)}`, ...flags, folder])) {
    throw new SetupError(`${editor} could not open the folder. Its own message is above.`);
  }
}

async function serveInBrowser(folder, flags) {
  const profile = keptProfile('code-server');
  packageExtension();
  installExtension(profile);
  const password = randomBytes(12).toString('hex');
  const server = await startCodeServer(profile, { password, flags, port: process.env.PORT || 0 });
  console.log(`
  Address:   ${server.url({ folder })}
  Password:  ${password}

Choose Wayfinder in the activity bar. Press Ctrl+C to stop.
From another machine, forward the port first: ssh -L ${server.host.split(':')[1]}:${server.host} THIS_MACHINE`);

  const interrupted = new Promise((done) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => done(true));
  });
  if (!(await Promise.race([interrupted, server.exited.then(() => false)]))) {
    throw new SetupError('code-server stopped unexpectedly.');
  }
  await server.stop();
}
