import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { SetupError } from './errors.mjs';
import { findCodeServer } from './find-code-server.mjs';
import { vsix } from './project.mjs';
import { writeFileWithFolders } from './scratch.mjs';

const START_TIMEOUT_MS = 120_000;
/** Variables that would override the address or password, or hand the request to an editor that is already open. */
const OVERRIDING_VARIABLES = /^(VSCODE_|CODE_SERVER_|(PORT|PASSWORD|HASHED_PASSWORD|LOG_LEVEL)$)/;

export function installExtension(profile) {
  const { program, args, env } = prepareLaunch(profile, {});
  const result = spawnSync(program, [...args, '--force', '--install-extension', vsix], { env, encoding: 'utf8' });
  if (result.status !== 0) {
    throw new SetupError(`code-server could not install ${vsix}.\n${result.error ?? result.stdout + result.stderr}`);
  }
}

/** Starts code-server on loopback. Without a password anyone on this machine can use it, which suits only tests. */
export async function startCodeServer(profile, { password, port = 0, flags = [], env: extraEnv = {} } = {}) {
  const config = password ? { auth: 'password', password } : { auth: 'none' };
  const { program, args, env } = prepareLaunch(profile, config);
  const child = spawn(
    program,
    [
      ...args,
      '--bind-addr',
      `127.0.0.1:${port}`,
      '--disable-telemetry',
      '--disable-update-check',
      '--disable-proxy',
      ...flags,
    ],
    { env: { ...env, ...extraEnv }, stdio: ['ignore', 'pipe', 'pipe'] },
  );
  const terminate = () => child.kill();
  process.once('exit', terminate);
  const exited = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  void exited.then(() => process.off('exit', terminate));

  const host = await listeningAddress(child, exited);
  return {
    host,
    exited,
    url: (query) => `http://${host}/?${toQueryString(query)}`,
    async stop() {
      terminate();
      await exited;
    },
  };
}

function prepareLaunch(profile, config) {
  // Naming a configuration file keeps code-server from reading or creating the user's own. JSON is valid YAML.
  const configFile = join(profile.folder, 'code-server.yaml');
  writeFileWithFolders(configFile, JSON.stringify(config), { mode: 0o600 });
  const [program, ...args] = findCodeServer();
  const inherited = Object.entries(process.env).filter(([name]) => !OVERRIDING_VARIABLES.test(name));
  return {
    program,
    args: [...args, '--config', configFile, ...profile.args],
    env: { ...Object.fromEntries(inherited), EXTENSIONS_GALLERY: '{}' },
  };
}

function listeningAddress(child, exited) {
  return new Promise((resolve, reject) => {
    let output = '';
    const timer = setTimeout(() => child.kill(), START_TIMEOUT_MS);
    function read(chunk) {
      output = (output + chunk).slice(-10_000);
      const address = /listening on http:\/\/(127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (!address) return;
      clearTimeout(timer);
      resolve(address);
    }
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    void exited.then((cause) => {
      clearTimeout(timer);
      reject(new SetupError(`code-server did not start.\n${output || cause}`));
    });
  });
}

/** Leaves slashes alone, so that a printed address is readable. */
function toQueryString(query) {
  return Object.entries(query)
    .map(([name, value]) => `${name}=${encodeURIComponent(value).replaceAll('%2F', '/')}`)
    .join('&');
}
