import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { makeScratchFolder, removeFolder, writeFileWithFolders } from '../../../scripts/lib/scratch.mjs';
import { exitOf, startAgent } from '../../../src/runners/builtin/agent-process';
import { inAgentHome } from '../../../src/agents/home';
import { linkCommand } from '../../../src/system/command-link';
import { forCmd } from '../../../src/system/launcher';
import { markOf } from '../../../src/system/processes';
import { findProgram, withoutCurrentFolder } from '../../../src/system/programs';
import { defaultStateFolder } from '../../../src/system/state-folder';
import { AGENTS } from '../../../src/agents';
import { locateMap } from '../../../src/trackers/local/layout';

const onWindows = process.platform === 'win32';

describe('what differs between machines', () => {
  let root;
  beforeEach(() => (root = makeScratchFolder()));
  afterEach(() => removeFolder(root));

  it('keeps its state out of the current folder, whatever XDG_STATE_HOME says', function () {
    if (onWindows) this.skip();
    assert.equal(defaultStateFolder({ XDG_STATE_HOME: root }), join(root, 'wayfinder'));
    assert.ok(defaultStateFolder({ XDG_STATE_HOME: '.state' }).startsWith(homedir()));
  });

  it('knows a map by one path, in whatever letter case it is named', function () {
    const map = join(root, 'Bakery', 'map.md');
    writeFileWithFolders(map, '');
    if (!existsSync(map.toUpperCase())) this.skip();
    for (const named of [map.toUpperCase(), map.toLowerCase(), join(root, 'BAKERY')])
      assert.equal(locateMap(named), locateMap(map));
  });

  it('finds a program only in the full paths of PATH, and never in the current folder', () => {
    const file = onWindows ? 'baker.cmd' : 'baker';
    for (const folder of ['.', 'bin', 'tools']) writeFileWithFolders(join(root, folder, file), '', { mode: 0o755 });
    const careless = ['.', '', 'bin'];
    const PATH = [...careless, join(root, 'tools')].join(delimiter);
    const before = process.cwd();
    process.chdir(root);
    try {
      assert.equal(findProgram('baker', { PATH: careless.join(delimiter) }), undefined);
      assert.equal(findProgram('baker', { PATH }), join(root, 'tools', file));
    } finally {
      process.chdir(before);
    }
    assert.equal(withoutCurrentFolder({ PATH }).PATH, join(root, 'tools'));
  });

  it('gives an agent’s shim its arguments whole, and a node that is not the current folder’s', async () => {
    const [shim, given] = [join(root, 'my tools', onWindows ? 'baker.cmd' : 'baker'), join(root, 'given')];
    const script = `require('fs').writeFileSync(${JSON.stringify(given)}, JSON.stringify(process.argv.slice(2)));`;
    writeFileWithFolders(join(root, 'my tools/baker.cjs'), script);
    const text = onWindows ? '@node "%~dp0baker.cjs" %*\r\n' : '#!/bin/sh\nexec node "$0.cjs" "$@"\n';
    writeFileWithFolders(shim, text, { mode: 0o755 });
    writeFileWithFolders(join(root, 'shop/node.cmd'), '@exit /b 7\r\n');
    const args = ['--config={"a":"b c"}', 'x & y'];
    const options = { cwd: join(root, 'shop'), stdio: 'ignore' };
    const { code } = await exitOf(startAgent({ agent: 'custom', command: [shim] }, { args }, options));
    assert.deepEqual([code, JSON.parse(readFileSync(given, 'utf8'))], [0, args]);
  });

  it('keeps a user’s name out of a batch file, and a percent sign whole', () => {
    const env = { APPDATA: 'C:\\Users\\José\\AppData\\Roaming', USERPROFILE: 'C:\\Users\\José' };
    assert.equal(forCmd('c:\\Users\\José\\AppData\\Roaming\\Code\\100%', env), '"%APPDATA%\\Code\\100%%"');
    assert.equal(forCmd('C:\\Ann\\node.exe', { USERPROFILE: 'C:\\Ann' }), '"C:\\Ann\\node.exe"');
    assert.equal(forCmd('C:\\Users\\José\\node.exe', env), '"%USERPROFILE%\\node.exe"');
    assert.equal(forCmd('C:\\Users\\Josée & Co\\node.exe', env), '"C:\\Users\\Josée & Co\\node.exe"');
  });

  for (const platform of new Set([process.platform, 'win32'])) {
    it(`installs the command as on ${platform}, and leaves another of that name alone`, async () => {
      const launcher = join(root, 'launcher');
      writeFileSync(launcher, 'launcher');
      const link = await linkCommand(launcher, root, platform);
      assert.equal(await linkCommand(launcher, root, platform), link);
      await assert.rejects(linkCommand(join(root, 'another'), root, platform), /already exists/);
      assert.match(readFileSync(link, 'utf8'), /launcher/);
    });
  }

  it('knows a process through ps, as on macOS, in any time zone', function () {
    if (onWindows || !findProgram('ps')) this.skip();
    const { TZ } = process.env;
    const marks = ['Asia/Tokyo', 'America/Lima'].map((zone) => {
      process.env.TZ = zone;
      return markOf(process.pid, 'darwin').started;
    });
    if (TZ === undefined) delete process.env.TZ;
    else process.env.TZ = TZ;
    // On Linux, ps works the time out anew, and may be a second off.
    assert.ok(Math.abs(Date.parse(marks[0]) - Date.parse(marks[1])) <= 1000, marks.join());
  });

  it('puts each agent’s configuration where its own variable says', () => {
    const names = ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'COPILOT_HOME', 'XDG_CONFIG_HOME'];
    const paths = (valueOf) => {
      const env = Object.fromEntries(names.map((name) => [name, valueOf(name)]));
      return AGENTS.map((agent) => inAgentHome(agent, agent.mcpFile, env));
    };
    assert.deepEqual(
      paths((name) => join(root, name)),
      [
        'CLAUDE_CONFIG_DIR/.claude.json',
        'CODEX_HOME/config.toml',
        'GEMINI_CLI_HOME/.gemini/settings.json',
        'COPILOT_HOME/mcp-config.json',
        'XDG_CONFIG_HOME/opencode/opencode.json',
        join(homedir(), '.cursor/mcp.json'),
      ].map((path) => resolve(root, path)),
    );
    for (const unusable of ['', 'relative'])
      assert.deepEqual(
        paths(() => unusable),
        AGENTS.map(({ mcpFile }) => join(homedir(), mcpFile)),
      );
  });
});
