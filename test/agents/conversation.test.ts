import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openQuestionIn } from '../../src/model/conversation';
import { conversationOf } from '../../src/runners/builtin/conversation-store';
import { reply } from '../../src/runners/builtin/replies';
import { startTalk } from '../../src/runners/builtin/talks';
import { installedCli } from '../../src/system/launcher';
import { TOKENS } from '../support/agents/model-wires';
import { BUILD, writeFiles } from '../unit/worker/site';
import { agentTest, LENIENT_REPOSITORY } from './site';

const QUESTION = { question: 'Gas or electric?', options: [{ label: 'Gas' }, { label: 'Electric' }] };
const ofType = (events, wanted) => events.filter(({ type }) => type === wanted);
const wordsIn = (events) =>
  ofType(events, 'text')
    .map(({ text }) => text)
    .join('');

describe('a talk with a real agent', () => {
  let checkout;
  const write = (calls, name) => calls.write(join(checkout, name), 'Rye.');
  const script = ({ prompts }, calls) => {
    const answered = prompts.findIndex((text) => text.includes('The person answers'));
    // An agent that stops at a refusal is told to go on, which is a new prompt.
    const stops = prompts.slice(answered + 1).filter((text) => text.includes('That was not allowed')).length;
    if (answered < 0) return [calls.shell('mkdir made'), calls.ask(QUESTION), 'I have asked.'].slice(stops);
    const writes = ['refused.md', 'allowed.md', 'again.md'].map((name) => write(calls, name));
    return [...writes, 'Gas it is.'].slice([0, 1, 3][stops]);
  };

  agentTest(
    'asks, resumes with the answer, and writes only what is allowed once',
    { script, files: LENIENT_REPOSITORY, only: /./ },
    async (site) => {
      ({ checkout } = site);
      const changes = () => execFileSync('git', ['status', '--porcelain', '--ignored'], { cwd: checkout }).toString();
      const before = changes();
      // What Copilot keeps of “always allow”, from the user's own work in this checkout.
      const approvals = { tool_approvals: [{ kind: 'write' }, { kind: 'commands', commandIdentifiers: ['mkdir'] }] };
      writeFiles(site.env.HOME, {
        '.copilot/permissions-config.json': JSON.stringify({ locations: { [checkout]: approvals } }),
      });
      const cli = await installedCli(site.state, BUILD);
      const settings = { kind: 'builtin', agent: site.agent, permissions: 'agent', models: {} };
      const talk = { kind: 'chart', sentence: 'Open a bakery.' };
      const wanted = { talk, checkout, settings, type: 'DECISION', prompt: () => 'Help me choose an oven.' };
      const session = await site.asEditor(() => startTalk(site.state, cli, wanted));
      const first = await site.ended(session, 'idle', () => false);
      const asked = openQuestionIn((await conversationOf(session).read()).exchanges);
      assert.equal(asked?.question.question, QUESTION.question, site.model.requests.at(-1).results.join());
      assert.deepEqual([first.events[0].type, first.events.at(-1).type], ['turn-start', 'turn-end']);
      assert.deepEqual([wordsIn(first.events).endsWith('I have asked.'), first.lastWords], [true, 'I have asked.']);
      assert.equal(ofType(first.events, 'tool').at(-1).state, 'done');

      const requestsBefore = site.model.requests.length;
      await site.asEditor(() => reply(session, async () => cli, asked.id, { option: 'Gas', words: '', by: 'Ann' }));
      const second = await site.ended(session, 'idle', ({ title }) => title.includes('allowed.md'));
      assert.equal(second.agentSessionId, first.agentSessionId);
      const { prompts, replies } = site.model.requests[requestsBefore];
      assert.match(prompts.join('\n'), /Help me choose an oven[^]*The person answers[^]*Gas/);
      assert.ok(replies.includes('I have asked.'));
      assert.doesNotMatch(wordsIn(second.events), /I have asked/, 'Its history is not logged again.');
      assert.equal(second.lastWords, 'Gas it is.');

      // Copilot is denied every write in a checkout, and so never asks.
      const asks = site.key !== 'copilot';
      const answers = new Map(ofType(second.events, 'permission-answer').map(({ id, isAllowed }) => [id, isAllowed]));
      assert.deepEqual(
        ofType(second.events, 'permission').map(({ id, title }) => `${/\w+\.md/.exec(title)} ${answers.get(id)}`),
        asks ? ['refused.md false', 'allowed.md true', 'again.md false'] : [],
      );
      assert.equal(changes(), before + (asks ? '?? allowed.md\n' : ''));
      if (asks) assert.equal(readFileSync(join(checkout, 'allowed.md'), 'utf8').trim(), 'Rye.');

      const steps = site.model.requests.length - requestsBefore;
      const { inputTokens, outputTokens } = ofType(second.events, 'usage').at(-1) ?? {};
      const tokens = site.key === 'opencode-1' ? [undefined, undefined] : [steps * TOKENS.input, steps * TOKENS.output];
      assert.deepEqual([inputTokens, outputTokens], tokens);
      if (site.key !== 'claude') return;
      const [ofThree, ofFour] = [first, second].map(({ events }) => ofType(events, 'usage').at(-1).costUsd);
      assert.equal((ofFour / 4).toFixed(6), (ofThree / 3).toFixed(6), 'Each step costs the same.');
    },
  );
});
