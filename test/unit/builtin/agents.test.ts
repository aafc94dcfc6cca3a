import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireAgent } from '../../../src/runners/builtin/agent-process';
import { promptFor } from '../../../src/runners/builtin/attended';
import { RUNNABLE_AGENTS } from '../../../src/agents';
import { customPreset } from '../../../src/agents/custom';
import { lastLinesIn } from '../../../src/runners/builtin/turn-log';
import { failureOfExit, judgeTurn } from '../../../src/runners/builtin/turn-verdict';

const SKIPS_EVERY_PERMISSION =
  /dangerous|danger-full-access|bypass|yolo|skip-permissions|--allow-all(?!-urls)|--full-auto|"-y"|"--auto"|COPILOT_ALLOW_ALL(?!":"false)/i;

describe('the agent presets', () => {
  for (const preset of RUNNABLE_AGENTS) {
    it(`never let ${preset.name} skip every permission, and keep JSON and a headless prompt out of its arguments`, () => {
      for (const permissions of ['read', 'edit', 'agent']) {
        const server = { command: "C:\\Users\\O'Neil\\wayfinder.cmd", args: ['mcp'] };
        const context = { permissions, model: 'small', server, folder: 'session', query: () => '2.0.0' };
        const headless = [undefined, 'old'].map((resumes) =>
          preset.headless({ ...context, prompt: 'Knead.', resumes, newId: 'new' }),
        );
        for (const invocation of [...headless, preset.resume('old', context), preset.interactive('Knead.', context)]) {
          assert.doesNotMatch(JSON.stringify(invocation), SKIPS_EVERY_PERMISSION);
          assert.doesNotMatch(invocation.args.join(' '), /["{]/);
        }
        assert.doesNotMatch(JSON.stringify(headless), /Knead/);
      }
    });
  }

  it('give a batch shim a prompt that it can pass on, and any other program the prompt as it is', () => {
    const prompt = 'Run "wayfinder"\nnow.';
    assert.deepEqual(
      [promptFor('agent.CMD', prompt), promptFor('agent.exe', prompt)],
      ["Run 'wayfinder' now.", prompt],
    );
  });

  it('are named nowhere outside src/agents, not even in the manifest', () => {
    const root = join(__dirname, '../../..');
    const sources = readdirSync(join(root, 'src'), { recursive: true }).map((path) => join('src', path));
    const others = sources.filter((path) => path.endsWith('.ts') && !path.startsWith(join('src', 'agents')));
    const anyName = new RegExp(RUNNABLE_AGENTS.map(({ name }) => name).join('|'), 'i');
    const naming = [...others, 'package.json'].filter((path) => anyName.test(readFileSync(join(root, path), 'utf8')));
    assert.deepEqual(naming, []);
  });

  it('refuse a custom command that is a relative path', () => {
    assert.throws(() => requireAgent({ agent: 'custom', command: ['node_modules/.bin/mocha'] }), /relative path/);
  });
});

describe('how a turn ended', () => {
  const causeOf = (log, exit = { code: 1 }, wasRefused = false) => {
    const failure = exit.code === 0 ? undefined : failureOfExit(exit, lastLinesIn(log, 1));
    const { cause, state } = judgeTurn(customPreset([]), { failure, wasRefused });
    return cause ?? state;
  };

  it('is a usage limit when the agent failed and said so', () => {
    for (const log of ['Usage limit reached', 'HTTP 429', '{"type":"rate_limit_error"}', 'Quota exceeded'])
      assert.equal(causeOf(log), 'limit', log);
  });

  it('is no usage limit for words and numbers that merely pass by', () => {
    assert.equal(causeOf('{"type":"rate_limit_event"}\n{"duration_ms":429,"error":"Not signed in"}'), 'failed');
    for (const log of ['The mill has a quota.', 'write: Disk quota exceeded', 'The mill’s API has a rate limit.'])
      assert.equal(causeOf(log), 'failed', log);
    assert.equal(causeOf('The mill has a quota.', { code: 0 }), 'done');
    assert.equal(causeOf('The mill has a quota.', { code: null, fault: 'It was ended by SIGKILL.' }), 'failed');
  });

  it('is a usage limit in each agent’s own words, and not for a full disk', () => {
    const limits = {
      claude: "You've hit your limit · resets 3pm",
      codex: "You've hit your usage limit. Try again later.",
      gemini: '[API Error: You have exhausted your daily quota on this model.]',
      copilot: 'Error: 402 You have no quota',
      opencode: 'You exceeded your current quota, please check your plan.',
    };
    for (const preset of RUNNABLE_AGENTS) {
      const judge = (message) => judgeTurn(preset, { failure: { message }, wasRefused: false }).cause;
      assert.deepEqual([judge(limits[preset.name]), judge('EDQUOT: disk quota exceeded')], ['limit', undefined]);
    }
  });

  it('is a refusal whatever the exit code', () => {
    assert.deepEqual(
      [0, 1].map((code) => causeOf('', { code }, true)),
      ['refused', 'refused'],
    );
  });
});
