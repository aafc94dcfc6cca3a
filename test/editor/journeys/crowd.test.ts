import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { field, fill, press } from '../../support/ticket-steps';
import { BUILD, execute } from '../../unit/worker/site';

const EFFORT = '.scratch/bakery';
const CLI = join(BUILD, 'cli.js');
const MINUTE_MS = 60_000;
/** Only a hang should meet this, however slow the machine. */
const PATIENCE_MS = 120_000;
/** Between a script's changes, so that a small machine has time left for the windows. */
const PAUSE_MS = 200;
const LOST = /is already claimed|is resolved|Nothing is on the frontier/;
const SEEDS = ['Floor', 'Roof', 'Sign', 'Till'];

const FILES = {
  [`${EFFORT}/map.md`]:
    '# Bakery\n\nStatus: ACTIVE\n\n## Destination\n\nOpen.\n\n## Decisions so far\n\n## Not yet specified\n\n- Staffing\n',
  ...Object.fromEntries(
    SEEDS.map((title, at) => [
      `${EFFORT}/issues/0${at + 1}-${title.toLowerCase()}.md`,
      `# ${title}\n\nType: task\nMode: AFK\nStatus: open\n\n## Question\n\nIs it done?\n`,
    ]),
  ),
};

/** An actor's `claim` gives the ticket's handle or title, and a way to resolve it; or nothing, if another was first. */
function script(name, call) {
  const done = async (command, input) => {
    const reply = await call(command, { map: EFFORT, ...input });
    assert.ok(reply.ok, `${name}, ${command}: ${JSON.stringify(reply)}`);
    await sleep(PAUSE_MS);
    return reply;
  };
  return {
    name,
    addTicket: (title) => done('add-ticket', { title, type: 'PREREQUISITE', mode: 'AFK' }),
    addFog: (fog) => done('add-fog', { fog }),
    async claim() {
      // Naming the ticket that everyone sees as the next one is what makes rivals meet.
      const { next } = await done('assess', {});
      const ticket = next.action === 'advance' ? next.handle : undefined;
      const { ok, reason, handle, token } = await call('claim', { map: EFFORT, ticket, owner: name });
      if (!ok) return void assert.match(reason, LOST);
      const result = (answer) => JSON.stringify({ kind: 'prerequisite', done: answer, evidence: 'It can be seen.' });
      return { ticket: handle, resolve: (answer) => done('resolve', { token, result: result(answer) }) };
    },
  };
}

async function runCommand(cwd, command, { map, ticket, fog, result, ...options }) {
  const flags = Object.entries(options).map(([key, value]) => `--${key}=${value}`);
  const args = [CLI, command, ...[map, ticket, fog].filter(Boolean), ...flags, '--json'];
  const reply = await execute(process.execPath, args, { cwd, input: result });
  return { ...reply, ok: reply.code === 0 };
}

async function callTool(client, command, input) {
  const more = command === 'claim' && { user_asked_for_another: true };
  const request = { name: command.replace('-', '_'), arguments: { ...input, ...more } };
  const { isError, content } = await client.callTool(request, undefined, { timeout: PATIENCE_MS });
  return { ...JSON.parse(content[0].text), ok: !isError };
}

/** A busy window can take longer than the usual steps wait, and a command that was tried twice could claim twice. */
async function runOnce(editor, title) {
  const { page, quickInput } = editor;
  const palette = quickInput.getByPlaceholder('Type the name of a command to run.');
  await eventually(async () => {
    if (await quickInput.isVisible()) await page.keyboard.press('Escape');
    await page.keyboard.press('F1');
    await palette.fill(`>${title}`, { timeout: 15_000 });
    await quickInput.getByText(title, { exact: true }).first().waitFor({ timeout: 15_000 });
  }, PATIENCE_MS);
  await editor.pick(title);
  await palette.waitFor({ state: 'hidden' });
}

/** A window says nothing when a command succeeds, so whatever it was asked to add has to reach the disk. */
function person(name, editor) {
  const run = (title) => runOnce(editor, title);
  const reachesDisk = (text) =>
    eventually(
      () =>
        assert.ok(
          textsIn(editor.folder).some((file) => file.includes(text)),
          text,
        ),
      PATIENCE_MS,
    );
  return {
    name,
    async addTicket(title) {
      await run('Wayfinder: Add Ticket');
      await editor.answerInput('Title of the ticket', title);
      await editor.answerInput('The question that it answers', '');
      await editor.pick('Unattended prerequisite');
      await editor.quickInput.getByPlaceholder('What must finish first?').press('Enter');
      await reachesDisk(`# ${title}\n`);
    },
    async addFog(fog) {
      await run('Wayfinder: Add Fog');
      await editor.answerInput('too unclear', fog);
      await reachesDisk(`- ${fog}\n`);
    },
    async claim() {
      await run('Wayfinder: Advance');
      const refusal = editor.notification(LOST);
      await refusal.or(editor.page.locator('iframe.webview:visible')).first().waitFor();
      if (await refusal.isVisible()) {
        await run('Notifications: Clear All Notifications');
        await refusal.waitFor({ state: 'hidden' });
        return undefined;
      }
      const page = editor.webview();
      await field(page, 'What was done').waitFor();
      return {
        ticket: await page.getByRole('heading', { level: 1 }).innerText(),
        async resolve(answer) {
          await fill(page, { 'What was done': answer, 'How that can be seen': 'It can be seen.' });
          await press(page, 'Resolve');
          await page.locator('.result', { hasText: 'is resolved.' }).waitFor();
          await run('View: Close All Editors');
          await editor.page.locator('iframe.webview:visible').waitFor({ state: 'hidden' });
        },
      };
    },
  };
}

async function openWindow(folder) {
  const editor = await openEditor({
    folder,
    settings: { 'git.enabled': false },
    viewport: { width: 900, height: 700 },
  });
  editor.page.setDefaultTimeout(PATIENCE_MS);
  await editor.openView();
  await editor.row('Bakery').waitFor();
  // Commands that write are offered only once the workspace's trust is settled.
  await editor.sideBar.getByRole('button', { name: 'Chart', exact: true, disabled: false }).waitFor();
  // Rows that never stop being drawn would take all of a small machine's time.
  await editor.collapse('Bakery');
  return editor;
}

function textsIn(folder) {
  const names = readdirSync(join(folder, EFFORT), { recursive: true }).filter((name) => name.endsWith('.md'));
  return names.map((name) => readFileSync(join(folder, EFFORT, name), 'utf8'));
}

/** Everyone goes on for the minute, and after it until each has made every kind of change. */
async function workTogether(actors) {
  const logs = actors.map(({ name }) => ({ name, tickets: [], fog: [], wins: [], lost: 0 }));
  const end = Date.now() + MINUTE_MS;
  let failed = false;
  const goesOn = () => !failed && (Date.now() < end || logs.some(({ wins }) => wins.length === 0));
  async function work(actor, log) {
    for (let round = 1; goesOn(); round++) {
      const [title, fog, answer] = ['Job', 'Doubt', 'Work'].map((word) => `${word} ${round} of ${actor.name}`);
      await actor.addTicket(title);
      log.tickets.push(title);
      await actor.addFog(fog);
      log.fog.push(fog);
      // Past the minute, the frontier is left to those who have yet to win a ticket.
      if (Date.now() >= end && log.wins.length > 0) continue;
      const held = await actor.claim();
      await held?.resolve(answer);
      if (held) log.wins.push({ ticket: held.ticket, answer });
      else log.lost++;
    }
  }
  const failures = [];
  const stop = (error) => (failed = failures.push(error) > 0);
  await Promise.all(actors.map((actor, at) => work(actor, logs[at]).catch(stop)));
  if (failed) throw failures[0];
  return logs;
}

describe('a crowd', () => {
  it('of two windows, the command line and an agent changes one map for a minute, and nothing is lost', async function () {
    this.timeout(10 * MINUTE_MS);
    const folder = scratchRepository(FILES);
    const windows = [await openWindow(folder), await openWindow(folder)];
    const client = new Client({ name: 'crowd', version: '1' });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: folder }));
    const logs = await workTogether([
      person('the first window', windows[0]),
      person('the second window', windows[1]),
      script('the command line', (command, input) => runCommand(folder, command, input)),
      script('the agent', (command, input) => callTool(client, command, input)),
    ]).finally(() => client.close());

    for (const { name, tickets, fog, wins, lost } of logs) {
      console.log(
        `      ${name}: ${tickets.length} tickets, ${fog.length} fog, ${wins.length} resolved, ${lost} claims lost`,
      );
      assert.ok(tickets.length > 0 && fog.length > 0 && wins.length > 0, `${name} changed too little`);
    }
    const all = (kind) => logs.flatMap((log) => log[kind]);
    const read = (handle) => readFileSync(join(folder, EFFORT, handle), 'utf8');
    const { tickets, fog, findings, status } = await runCommand(folder, 'assess', { map: EFFORT });
    assert.deepEqual(tickets.map(({ title }) => title).sort(), [...SEEDS, ...all('tickets')].sort());
    assert.deepEqual(fog.toSorted(), ['Staffing', ...all('fog')].sort());
    assert.deepEqual(
      tickets.map(({ id }) => Number(id)),
      tickets.map((_, at) => at + 1),
    );

    const won = all('wins').map(({ ticket, answer }) => ({
      ...tickets.find(({ handle, title }) => [handle, title].includes(ticket.trim())),
      answer,
    }));
    // A ticket with two winners would be on the left twice.
    assert.deepEqual(
      won.map(({ handle }) => handle).sort(),
      tickets
        .filter(({ status }) => status !== 'OPEN')
        .map(({ handle }) => handle)
        .sort(),
    );
    for (const { handle, status, answer } of won) {
      assert.equal(status, 'RESOLVED');
      assert.deepEqual(read(handle).match(/^Work .*/gm), [answer]);
      assert.doesNotMatch(read(handle), /^Claim: (?!none)/m);
    }
    assert.deepEqual(
      read('map.md')
        .match(/^- \[.*?(?= <!--|$)/gm)
        .sort(),
      won.map(({ title, handle, answer }) => `- [${title}](${handle}) — ${answer}`).sort(),
    );
    assert.deepEqual([status, findings], ['ACTIVE', []]);
    assert.deepEqual(readdirSync(join(folder, EFFORT)).sort(), ['issues', 'map.md']);
    assert.equal(readdirSync(join(folder, EFFORT, 'issues')).length, tickets.length);
    for (const editor of windows) await editor.row('Bakery').getByText(`${won.length} of ${tickets.length}`).waitFor();
  });
});
