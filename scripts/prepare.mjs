// npm's `prepare`: builds the command when npm packs this project or installs it from git.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from './lib/build.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { runScript } from './lib/errors.mjs';
import { root } from './lib/project.mjs';

const { env } = process;
const isHere = (path) => existsSync(path ?? '') && realpathSync.native(path) === realpathSync.native(root);

await runScript(() => {
  if (installsOwnDependencies()) return;
  ensureDependencies();
  build();
  undoLinkToClone();
});

/** npm also runs this after installing the project's own dependencies, which needs no build. */
function installsOwnDependencies() {
  const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';
  return ['ci', 'install'].includes(env.npm_command) && !isGlobal && isHere(env.npm_config_local_prefix);
}

/**
 * To install from git, npm runs a second `npm install` in a temporary clone. That one inherits `--global`, so it links
 * the clone into the global folder, and the first then unpacks through the link into what it is about to delete.
 */
function undoLinkToClone() {
  // npm sets this variable for the second command only, which still needs its link.
  if (!basename(root).startsWith('git-clone') || env._PACOTE_NO_PREPARE_ || !env.npm_config_global_prefix) return;
  const modules = join(env.npm_config_global_prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const link = join(modules, env.npm_package_name);
  if (!isHere(link)) return;
  unlinkSync(link);
  mkdirSync(link);
}
