import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { eventually } from './eventually';
import { press } from './ticket-steps';

/** The setting for an agent that follows `steps`, and a way to read the prompts that it has had. */
export function talkingAgent(steps) {
  const notes = join(mkdtempSync(join(tmpdir(), 'wayfinder-talk-')), 'runs');
  writeFileSync(notes, '');
  writeFileSync(`${notes}.json`, JSON.stringify(steps));
  return {
    notes,
    settings: { 'wayfinder.agent.command': [process.execPath, resolve('test/support/talking-agent.cjs'), notes] },
    runs: () => readFileSync(notes, 'utf8').split('\n').filter(Boolean).map(JSON.parse),
  };
}

export const conversationIn = (page) => page.getByRole('region', { name: 'Conversation' });
export const questionIn = (page) => page.getByRole('group', { name: 'The agent’s question' });
export const option = (page, label) => questionIn(page).getByRole('button', { name: label });

/** The editor asks which agent only where there are several. */
export async function pickAgent(editor, agent, next) {
  const question = editor.quickInput.getByPlaceholder('Which agent?');
  await eventually(async () => assert.ok((await question.isVisible()) || (await next.isVisible())));
  if (await question.isVisible()) await editor.pick(agent);
  await next.waitFor();
}

export async function talkItThrough(editor, page, agent = 'Custom command') {
  await press(page, 'Talk It Through');
  await pickAgent(editor, agent, conversationIn(page));
}
