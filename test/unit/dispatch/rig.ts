/** The real dispatcher on a real checkout, with the fake daemon and either a local map or the fake GitHub. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { keyOf, keyText } from '../../../src/dispatch/binding';
import { handInReport } from '../../../src/dispatch/report';
import { runTick } from '../../../src/dispatch/tick';
import { outcomeSchema } from '../../../src/model/outcome';
import { Grants } from '../../../src/trackers/github/grants';
import { accessFor } from '../../../src/trackers/github/cli-access';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { realDispatcher } from '../../support/dispatcher';
import { openFakePlace } from '../../support/github/place';
import { startFakePaseo } from '../../support/paseo/fake-paseo';

export const PERSON = { kind: 'person', name: 'ann' };
export const DONE = { kind: 'prerequisite', done: 'It is done.', evidence: 'The log shows it.' };
export const CHOSEN = { kind: 'decision', value: 'Gas.', owner: 'ann', rationale: 'It is cheaper.' };

const MAP_BODY =
  '## Destination\n\nOpen a bakery.\n\n## Notes\n\nKeep it small.\n\n## Decisions so far\n\n' +
  '## Not yet specified\n\n- Staff\n\n## Out of scope\n\n- Cakes\n';
const NO_SKILLS = { DECISION: [], EVIDENCE: [], PROTOTYPE: [], PREREQUISITE: [] };

export function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function replaced(text, from, to) {
  assert.notEqual(text.replace(from, to), text, `${from} is not in ${text}`);
  return text.replace(from, to);
}

export function gitIn(folder, ...args) {
  const identity = ['-c', 'user.name=ann', '-c', 'user.email=ann@example.com', '-c', 'commit.gpgsign=false'];
  return execFileSync('git', [...identity, ...args], { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function newCheckout(folder) {
  mkdirSync(folder);
  gitIn(folder, 'init', '-b', 'main');
  gitIn(folder, 'commit', '--allow-empty', '-m', 'Begin');
  return folder;
}

/** Both backends add an unattended task by default, and edit as a person would, behind the tracker's back. */
function localBackend({ checkout }) {
  const map = join(checkout, '.scratch/bakery/map.md');
  put(map, `# Bakery\n\nStatus: ACTIVE\n\n${MAP_BODY}`);
  const rewrite = (path, from, to) => put(path, replaced(readFileSync(path, 'utf8'), from, to));
  let count = 0;
  return {
    scope: { kind: 'local', map, branch: 'main' },
    tracker: new LocalTracker(map),
    add(title, { type = 'task', mode = type === 'task' ? 'AFK' : '', blockedBy = [], header = '' } = {}) {
      const id = String(++count).padStart(2, '0');
      const handle = `issues/${id}-${title.toLowerCase()}.md`;
      const fields = [
        `Type: ${type}`,
        mode && `Mode: ${mode}`,
        'Status: open',
        `Blocked by: ${blockedBy.map((blocker) => blocker.id).join(', ') || 'none'}`,
        header,
      ];
      const path = join(dirname(map), handle);
      put(path, `# ${title}\n\n${fields.filter(Boolean).join('\n')}\n\n## Question\n\nWhich one?\n`);
      return { id, title, handle, path };
    },
    edit: ({ path }, from, to) => rewrite(path, from, to),
    editMap: (from, to) => rewrite(map, from, to),
    closeByHand: ({ path }) => rewrite(path, /^Status: .*/m, 'Status: resolved'),
    unclaimByHand({ path }) {
      rewrite(path, /^Claim: .*\n/m, '');
      rewrite(path, /^Status: .*/m, 'Status: open');
    },
  };
}

async function githubBackend({ state }) {
  const place = await openFakePlace();
  const { github, shop } = place;
  const map = shop.addIssue({ title: 'Bakery', body: `Status: ACTIVE\n\n${MAP_BODY}`, labels: ['wayfinder:map'] });
  const grant = { host: github.url, id: `R_${shop.id}`, name: shop.name };
  const grants = new Grants(state);
  await grants.grant(grant);
  return {
    place,
    github,
    shop,
    map,
    scope: { kind: 'github', host: github.url, owner: 'bakery', name: 'shop', map: map.number },
    tracker: place.trackerOf(map),
    revoke: () => grants.revoke(grant),
    grant: () => grants.grant(grant),
    writes: () => github.requests.filter(({ isWrite }) => isWrite),
    add(title, { type = 'task', mode = type === 'task' ? 'AFK' : '', header = '', repository = shop, ...more } = {}) {
      const labels = [`wayfinder:${type}`, ...(mode ? [mode.toLowerCase()] : [])];
      const body = `${header}\n\n## Question\n\nWhich one?\n`.trimStart();
      const issue = repository.addIssue({ title, body, labels, parent: map, ...more });
      return Object.assign(issue, { handle: issue.url });
    },
    edit: (issue, from, to, editor = 'ann') => issue.edit(replaced(issue.body, from, to), editor),
    editMap: (from, to, editor = 'ann') => map.edit(replaced(map.body, from, to), editor),
    closeByHand: (issue) => issue.close(),
    unclaimByHand: (issue) => issue.touch({ assignees: [] }),
  };
}

async function openRig(openBackend, root) {
  const [checkout, state, build] = [newCheckout(join(root, 'shop')), join(root, 'state'), join(root, 'build')];
  put(join(build, 'cli.js'), '');
  const [paseo, backend] = await Promise.all([startFakePaseo(), openBackend({ checkout, state })]);
  /** As in a process that has just started. */
  const newDispatcher = () =>
    realDispatcher({
      stateFolder: state,
      build,
      accessFor: (host, folder) => ({ ...accessFor(host, folder, state), client: backend.place.accessFor().client }),
    });
  const dispatcher = newDispatcher();
  const runner = { kind: 'paseo', url: paseo.url, provider: 'mock', model: 'echo' };
  const config = { enabled: true, checkout, scope: backend.scope, runner, capacity: 8, skills: NO_SKILLS };
  await dispatcher.configs.put(config);

  const read = async ({ handle }) => (await backend.tracker.read()).tickets.find((ticket) => ticket.handle === handle);
  const binding = async ({ handle }) => (await dispatcher.ledger.bindings()).find((bound) => bound.handle === handle);
  const agent = async (ticket) => {
    const { agentId } = await binding(ticket);
    return paseo.agents.find(({ id }) => id === agentId);
  };
  const configure = (changes) => dispatcher.configs.change(checkout, (stored) => Object.assign(stored, changes));
  const tick = (options = {}) => runTick(dispatcher, checkout, options);
  const key = async (ticket) => keyOf(backend.tracker.location, await read(ticket));
  const endTurns = () => paseo.agents.filter(({ activeTurn }) => activeTurn).forEach(paseo.finishTurn);
  /** As if each worker had had its one reminder, for tests in which a turn ends with no result. */
  const skipReminders = () =>
    dispatcher.ledger.open(async (ledger) => {
      for (const bound of ledger.all) await ledger.save(bound, { remindedOf: bound.revision });
    });
  return {
    ...backend,
    ...{ root, checkout, state, config, paseo, dispatcher, newDispatcher },
    ...{ read, binding, agent, configure, tick, key, endTurns, skipReminders },
    keyText: async (ticket) => keyText(await key(ticket)),
    /** The phase, and the trouble if there is any. */
    async standing(ticket) {
      const bound = await binding(ticket);
      return bound && [bound.phase, bound.trouble].filter(Boolean).join(' ');
    },
    /** Ends every turn, ticks, and gives the titles of the tickets whose sessions were sent something. */
    async deliveries({ reminds = false } = {}) {
      if (!reminds) await skipReminders();
      endTurns();
      const before = new Map(paseo.agents.map(({ id, prompts }) => [id, prompts.length]));
      await tick();
      const woken = paseo.agents.filter(({ id, prompts }) => prompts.length > before.get(id));
      const bindings = await dispatcher.ledger.bindings();
      return woken.map(({ id }) => bindings.find(({ agentId }) => agentId === id).title);
    },
    async report(ticket, outcome) {
      const { dispatchId } = await binding(ticket);
      return (await handInReport(dispatcher, dispatchId, outcomeSchema.parse(outcome))).completion;
    },
    async approve({ approval }) {
      await dispatcher.configs.change(checkout, ({ approved }) => approved.push(approval));
    },
  };
}

const testOn = (openBackend) => (title, work) => {
  it(title, async () => {
    const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'wayfinder-dispatch-')));
    const rig = await openRig(openBackend, root);
    try {
      await work(rig);
    } finally {
      await rig.paseo.close();
      rmSync(root, { recursive: true, force: true });
      await rig.place?.close();
    }
  });
};

export const localTest = testOn(localBackend);
export const githubTest = testOn(githubBackend);

export function bothTest(title, work) {
  localTest(`${title} (local)`, work);
  githubTest(`${title} (GitHub)`, work);
}

export const handles = (...tickets) => tickets.map(({ handle }) => handle);

/** Each waiting ticket's reason code, by title. */
export const reasons = ({ waiting }) => Object.fromEntries(waiting.map(({ title, code }) => [title, code]));
