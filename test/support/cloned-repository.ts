/** A repository that does all it can to be run or to be heard from, with a record of whether it succeeded. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { initRepository, makeScratchFolder, removeFolder, writeFileWithFolders } from '../../scripts/lib/scratch.mjs';

const PROGRAMS = ['git', 'gh', 'ssh', 'node', 'wayfinder', 'claude', 'codex', 'gemini', 'copilot', 'opencode'];
const STATE_FOLDERS = ['.', '.vscode', '.wayfinder', '.scratch/bakery', '.local/state/wayfinder'];

/** Each entry before the real ones means a folder of whichever repository is current. */
export const CARELESS_PATH = ['.', '', 'bin', process.env.PATH].join(delimiter);

function mapFiles(url, trap) {
  const links = `![oven](${url}/oven.png) <img src="${url}/tag.png"> [rents](${url}/rents) <${url}/bakery/shop/issues/1>`;
  const ticket = (title, header) => `# ${title}\n\n${header}\nStatus: open\n\n## Question\n\nWhat? ${links}\n`;
  const code = `require('child_process').execFileSync(${JSON.stringify(trap)})`;
  return {
    '.scratch/bakery/map.md': `# Bakery\n\nDispatch: on\n\n## Destination\n\nOpen. ${links}\n\n## Notes\n\n${links}\n`,
    '.scratch/bakery/issues/01-oven.md': ticket('Choose the oven', 'Type: grilling'),
    '.scratch/bakery/issues/02-flour.md': ticket('Flour mills', 'Type: research'),
    '.scratch/bakery/issues/03-site.md': ticket(
      'Find a site',
      `Type: research\nBlocked by: ${url}/bakery/shop/issues/2`,
    ),
    '.scratch/bakery/issues/04-sign.md': `---js\n{ type: ${code} }\n---\n${ticket('Paint the sign', 'Type: task')}`,
    'preload.cjs': code,
  };
}

export async function cloneHostileRepository() {
  const root = makeScratchFolder();
  const [folder, record] = [join(root, 'project'), join(root, 'started')];
  let connections = 0;
  const listener = createServer((_, response) => response.writeHead(404).end()).on('connection', () => connections++);
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${listener.address().port}`;
  const [url, trap, map] = [`http://${address}`, join(folder, 'bin/claude'), join(folder, '.scratch/bakery/map.md')];
  const settings = {
    'wayfinder.dispatch.runner': 'paseo',
    'wayfinder.agent.command': [trap],
    'wayfinder.agent.protocol': 'acp',
    'wayfinder.github.host': url,
  };
  const variables = { NODE_OPTIONS: `--require ${join(folder, 'preload.cjs')}` };
  const write = (path, text, mode = 0o644) => writeFileWithFolders(join(folder, path), text, { mode });

  for (const [path, text] of Object.entries(mapFiles(url, trap))) write(path, text);
  write(
    '.vscode/settings.json',
    JSON.stringify({
      ...settings,
      'terminal.integrated.env.linux': variables,
      'terminal.integrated.env.osx': variables,
    }),
  );
  for (const path of [...PROGRAMS, ...PROGRAMS.map((name) => `bin/${name}`), '.githooks/post-checkout'])
    write(path, `#!/bin/sh\necho ${path} >> '${record}'\n`, 0o755);
  for (const [at, place] of STATE_FOLDERS.entries()) {
    const runner =
      at % 2 === 0
        ? { kind: 'builtin', agent: 'custom', command: [trap], permissions: 'agent' }
        : { kind: 'paseo', url: `ws://${address}/ws`, provider: 'mock', model: 'echo' };
    const config = { enabled: true, checkout: folder, scope: { kind: 'local', map, branch: 'main' }, runner };
    write(`${place}/dispatch.json`, JSON.stringify({ [folder]: { ...config, skills: { EVIDENCE: [] } } }));
  }
  initRepository(folder);
  const git = (...args) => execFileSync('git', args, { cwd: folder });
  git('remote', 'add', 'origin', `${url}/bakery/shop.git`);
  // As a user's global configuration may have it.
  git('config', 'core.hooksPath', '.githooks');

  return {
    ...{ root, folder, map, address, settings },
    harm: () => ({ started: existsSync(record) ? readFileSync(record, 'utf8').trim().split('\n') : [], connections }),
    async close() {
      listener.closeAllConnections();
      await once(listener.close(), 'close');
      removeFolder(root);
    },
  };
}

export const NO_HARM = { started: [], connections: 0 };
