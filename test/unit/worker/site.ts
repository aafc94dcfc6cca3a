/** A checkout, a state folder and a fake daemon, worked through the built command line. */
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  initRepository,
  makeScratchFolder,
  removeFolder,
  writeFileWithFolders,
} from '../../../scripts/lib/scratch.mjs';
import { startFakePaseo } from '../../support/paseo/fake-paseo';
import { map, ticket } from '../reader/samples';

/** `node esbuild.mjs FOLDER` makes a build to test in place of dist/. */
export const BUILD = process.env.WAYFINDER_TEST_BUILD ?? join(__dirname, '../../../dist');
export const EFFORT = '.scratch/bakery';
export const NO_SKILLS = { DECISION: [], EVIDENCE: [], PROTOTYPE: [], PREREQUISITE: [] };

export const DECISION = { kind: 'decision', value: 'Gas.', owner: 'Ann', rationale: 'It is cheaper.' };
export const PREREQUISITE = { kind: 'prerequisite', done: 'Counted the shelves.', evidence: 'There are nine.' };
export const evidence = (ticket_handle, more = {}) => ({
  schema: 'wayfinder-evidence-v1',
  outcome: 'RESOLVED',
  ticket_handle,
  finding: 'Rent is 900.',
  confidence: 'Confirmed',
  primary_source_handles: ['https://example.com/rents'],
  freshness_checked_at: '2026-01-02',
  parent_verification: 'passed',
  ...more,
});

export const TICKETS = {
  task: 'Type: task\nMode: AFK\nStatus: open',
  research: 'Type: research\nStatus: open',
  decision: 'Type: grilling\nStatus: open',
  prototype: 'Type: prototype\nStatus: open',
};

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) writeFileWithFolders(join(folder, name), content);
}

export function filesUnder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'latin1')]));
}

export function execute(program, args, { input = '', ...options }) {
  return new Promise((resolve) => {
    const { stdin } = execFile(program, args, options, (error, out, err) =>
      resolve({ code: error?.code ?? 0, out, err, ...(out.startsWith('{') && JSON.parse(out)) }),
    );
    // A command that refuses its arguments never reads its input.
    stdin.on('error', () => {}).end(input);
  });
}

/** `tickets` are headers, which become `issues/01.md` and so on. */
export async function openSite({ tickets = [], files = {}, stateName = 'state', password = undefined } = {}) {
  const root = makeScratchFolder();
  const [checkout, state] = [join(root, 'shop'), join(root, stateName)];
  const mapPath = join(checkout, EFFORT, 'map.md');
  const written = tickets.map((header, index) => [
    `${EFFORT}/issues/0${index + 1}.md`,
    ticket(header, '', `Ticket ${index + 1}`),
  ]);
  writeFiles(checkout, { [`${EFFORT}/map.md`]: map(), ...Object.fromEntries(written), ...files });
  initRepository(checkout);
  const paseo = await startFakePaseo({ password });
  const env = {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    HOME: root,
    USERPROFILE: root,
    XDG_DATA_HOME: join(root, 'data'),
  };
  const site = {
    root,
    checkout,
    state,
    mapPath,
    paseo,
    env,
    build: BUILD,
    runner: { kind: 'paseo', url: paseo.url, provider: 'mock', model: 'echo' },
    configure(more = {}) {
      const scope = { kind: 'local', map: mapPath, branch: 'main' };
      const config = { enabled: true, checkout, scope, runner: site.runner, types: 'all', skills: NO_SKILLS, ...more };
      writeFiles(state, { 'dispatch.json': JSON.stringify({ [checkout]: config }) });
    },
    run: (args, options = {}) =>
      execute(process.execPath, [join(site.build, 'cli.js'), ...args, '--state', state], {
        cwd: checkout,
        env,
        ...options,
      }),
    async tick(...args) {
      const { code, ticks, out, err } = await site.run(['dispatch', '--once', '--json', ...args]);
      assert.equal(code, 0, out + err);
      return ticks[0];
    },
    /** Turns dispatch on, and returns the workers that one tick starts. */
    async start(config) {
      site.configure(config);
      const tick = await site.tick();
      assert.notEqual(paseo.agents.length, 0, JSON.stringify(tick));
      return paseo.agents;
    },
    /** Does as the agent's prompt says: writes the result in its worktree, and gives the command to a shell. */
    report({ cwd, prompts }, result, moreEnv = {}) {
      writeFiles(cwd, { 'RESULT.yaml': JSON.stringify(result) });
      const [, command] = /^`{3,}sh\n(.*)$/m.exec(prompts.at(-1));
      return execute(`${command} --json`, [], { cwd, env: { ...env, ...moreEnv }, shell: true });
    },
    read: (name) => readFileSync(join(checkout, EFFORT, name), 'utf8'),
    async close() {
      await paseo.close();
      removeFolder(root);
    },
  };
  return site;
}

export function siteTest(title, options, work) {
  it(title, async function () {
    const site = await openSite(options);
    try {
      await work.call(this, site);
    } finally {
      await site.close();
    }
  });
}
