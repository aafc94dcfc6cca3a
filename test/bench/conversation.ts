// A conversation in the ticket editor, with the packaged extension in a whole window.
import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageExtension } from '../../scripts/lib/build.mjs';
import { appendEvent, EVENTS_FILE } from '../../src/runners/builtin/event-log';
import { conversationIn, option, talkingAgent, talkItThrough } from '../support/conversation-steps';
import { ticketFile } from '../support/drawn-maps';
import { eventually, openEditor, scratchRepository, startSharedEditor, stopSharedEditor } from '../support/editor';
import { advance } from '../support/ticket-steps';
import { timeRow } from './rows.mjs';

const ROUNDS = [1, 2, 3, 4, 5];
const TICKS = 11;
const QUIET_MS = 2000;
const TITLE = 'Choose the oven';

const asking = (when, round) => ({ when, run: 'ask', input: { question: 'Which?', options: [`Choice ${round}`] } });
const STEPS = [
  { when: `Choice ${ROUNDS.length}`, ticks: TICKS },
  ...ROUNDS.slice(1).map((round) => asking(`Choice ${round - 1}`, round)),
  asking('talk through', 1),
];

/** From the click until the agent is running and has read the answer. */
async function answerTimes(page, agent) {
  const times = [];
  for (const round of ROUNDS) {
    await option(page, `Choice ${round}`).waitFor();
    await sleep(QUIET_MS);
    const start = await option(page, `Choice ${round}`).evaluate((button) => (button.click(), Date.now()));
    await eventually(() => assert.equal(agent.runs().length, round + 1));
    times.push(statSync(agent.notes).mtimeMs - start);
  }
  return times;
}

/** From the agent's writing of a line until the page holds it. Lines that were there at the start are left out. */
const eventTimes = (page) =>
  page.locator('body').evaluate(`new Promise((resolve) => {
    const stamps = () => [...document.body.textContent.matchAll(/Said at (\\d+)\\./g)].map(([, at]) => Number(at));
    const [seen, times] = [new Set(stamps()), []];
    new MutationObserver(() => {
      for (const at of stamps()) if (!seen.has(at)) seen.add(at), times.push(Date.now() - at);
      if (seen.size === ${TICKS}) resolve(times);
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  })`);

function lengthen(session) {
  const text = 'The **lease** allows a flue on the north wall, as `docs/lease.md` says. '.repeat(8);
  for (let at = 0; statSync(join(session.folder, EVENTS_FILE)).size < 10e6; at += 1) {
    const about = { turn: 'long', at: Date.now(), id: String(at) };
    appendEvent(session, { ...about, type: 'text', text });
    appendEvent(session, { ...about, type: 'tool', title: `Read file ${at}`, state: 'done', detail: text });
  }
  appendEvent(session, { turn: 'long', at: Date.now(), id: 'last', type: 'text', text: 'That is all.' });
}

/** From the click on the ticket's row until the page holds the last message, the making of the tab included. */
async function openings(editor) {
  const [times, sizes] = [[], []];
  while (times.length < ROUNDS.length) {
    await editor.runCommand('View: Close All Editors');
    await editor.row(TITLE).hover();
    await sleep(QUIET_MS);
    const start = Date.now();
    await editor.row(TITLE).dispatchEvent('click');
    const last = editor.webview().getByText('That is all.');
    // The test library's own waiting slows to twice a second.
    while (!(await last.isVisible().catch(() => false))) await sleep(20);
    times.push(Date.now() - start);
    const size = await last.evaluate(() => document.body.textContent.length);
    sizes.push(size);
  }
  return { times, size: Math.max(...sizes) };
}

export async function measureConversation() {
  packageExtension();
  await startSharedEditor();
  try {
    const agent = talkingAgent(STEPS);
    const files = {
      'map.md': '# Bakery\n\n## Destination\n\nOpen.\n',
      'issues/1-oven.md': ticketFile(TITLE, 'grilling', 'open'),
    };
    const editor = await openEditor({ folder: scratchRepository(files), settings: agent.settings });
    await editor.openView();
    const page = await advance(editor, TITLE);
    await talkItThrough(editor, page);
    const answers = await answerTimes(page, agent);
    const events = await eventTimes(page);
    await conversationIn(page).getByText('is idle').waitFor();
    const sessions = join(editor.globalStorage, 'sessions');
    await editor.runCommand('View: Close All Editors');
    lengthen({ folder: join(sessions, readdirSync(sessions)[0]) });
    const { times, size } = await openings(editor);
    return [
      timeRow('An answer to the start of its turn', answers, 1000),
      timeRow('An agent’s event to the page', events, 250),
      timeRow('Opening a conversation of 10 MB', times, 1000),
      {
        work: 'Text that the page then holds',
        measured: `${Math.round(size / 1e3)} kB`,
        target: '1 MB',
        ok: size < 1e6,
      },
    ];
  } finally {
    await stopSharedEditor();
  }
}
