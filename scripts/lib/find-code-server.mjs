import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MissingProgramError } from './errors.mjs';
import { findOnPath, run } from './programs.mjs';
import { cache } from './project.mjs';
import { removeFolder } from './scratch.mjs';

const VERSION = '4.114.0';
const HOW_TO_INSTALL =
  'Put code-server (https://coder.com/docs/code-server/install) on PATH, or micromamba (https://mamba.readthedocs.io) ' +
  'so that it can be fetched from conda-forge. On Windows, use WSL.';

/** The words that start code-server: the one on PATH, else a cached one, which is fetched on first use. */
export function findCodeServer() {
  const onPath = findOnPath('code-server');
  if (onPath) return condaCommand(dirname(dirname(realpathSync(onPath)))) ?? [onPath];
  const prefix = join(cache, `code-server-${VERSION}`);
  return condaCommand(prefix) ?? fetchInto(prefix);
}

/** conda-forge's launcher splits paths at spaces and takes any `node` on PATH, so start what it would have started. */
function condaCommand(prefix) {
  const command = [join(prefix, 'bin', 'node'), join(prefix, 'share', 'code-server', 'out', 'node', 'entry.js')];
  return [...command, join(prefix, 'conda-meta', 'history')].every(existsSync) ? command : undefined;
}

function fetchInto(prefix) {
  const micromamba = findOnPath('micromamba');
  if (!micromamba) throw new MissingProgramError(`code-server was not found. ${HOW_TO_INSTALL}`);
  console.log(`Fetching code-server ${VERSION} from conda-forge…`);
  removeFolder(prefix);
  const source = ['--override-channels', '--channel', 'conda-forge', `code-server=${VERSION}`];
  const command =
    run(micromamba, ['create', '--yes', '--quiet', '--prefix', prefix, ...source]) && condaCommand(prefix);
  if (command) return command;
  removeFolder(prefix);
  throw new MissingProgramError(`micromamba could not install code-server. ${HOW_TO_INSTALL}`);
}
