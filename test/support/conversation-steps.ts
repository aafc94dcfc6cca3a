import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { chooseAgentBefore } from './dispatch-steps';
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

export async function talkItThrough(editor, page) {
  await press(page, 'Talk It Through');
  await chooseAgentBefore(editor, conversationIn(page));
}
