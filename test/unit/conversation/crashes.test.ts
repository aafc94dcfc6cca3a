import assert from 'node:assert/strict';
import { join } from 'node:path';
import { conversationOf } from '../../../src/runners/builtin/conversation-store';
import { START_WITHIN_MS } from '../../../src/runners/builtin/session-store';
import { retryTurn } from '../../../src/runners/builtin/turns';
import { CLI } from '../builtin/host';
import { skipWithoutTerminal } from '../tools/terminal';
import { roomTest } from './room';

const crashing = (command, step, how = 'kill') => ({
  NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, 'crash.cjs'))}`,
  CRASH: JSON.stringify({ command, step, how }),
});

/** Before and after the reply is stored, before and after its turn is requested, and after the supervisor is spawned. */
const STEPS = [0, 1, 2, 3, 4];
const SPAWNED = 4;

async function assertEachSentOnce(r, count) {
  const { exchanges } = await conversationOf(r.session).read();
  const wanted = Array.from({ length: count }, (_, at) => [`Question ${at}?`, `Answer ${at}.`]);
  assert.deepEqual(
    exchanges.map(({ question, reply }) => [question?.question, reply?.words]),
    wanted,
  );
  assert.deepEqual(
    r
      .prompts()
      .slice(1)
      .map((prompt) => prompt.match(/Question \d\?|Answer \d\./g)),
    wanted,
  );
}

describe('a crash in ask or answer', () => {
  skipWithoutTerminal();

  roomTest('loses nothing and sends nothing twice, at any step', {}, async (r) => {
    await r.dispatch();
    const faults = [...STEPS.map((step) => [step, 'kill']), [0, 'full disk'], [2, 'full disk']];
    for (const [at, [step, how]] of faults.entries()) {
      const [question, words] = [{ question: `Question ${at}?` }, `Answer ${at}.`];
      // Asking has only the first two steps.
      if (step < 2)
        assert.equal((await r.agent('ask', question, { env: crashing('ask', step, how) })).message, undefined);
      await r.ask(question);
      await r.endTurn();
      const { code, out } = await r.answer(words, crashing('answer', step, how));
      assert.equal(code, how === 'kill' ? 137 : 2, out);

      const { turn, ...record } = r.session.read();
      if (turn.state === 'requested' && step !== SPAWNED)
        await r.session.write({ ...record, turn: { ...turn, at: turn.at - START_WITHIN_MS } });
      // Once it is stored, nobody has to give it again, and giving it again does no harm.
      if (step === 0) assert.deepEqual(await r.needs(), ['Oven: has a question']);
      else await Promise.all([r.tick(), at % 2 === 0 && r.needs()]).then(r.call);
      assert.match((await r.answer(words)).out, step === 0 ? /is sent/ : /was sent already/);
    }
    await r.endTurn();
    await r.tick();
    await assertEachSentOnce(r, faults.length);
  });

  roomTest('of the supervisor leaves the answer for Retry Turn', {}, async (r) => {
    await r.talk();
    await r.ask({ question: 'Question 0?' });
    await r.endTurn();
    await r.answer('Answer 0.', crashing('turn', 0));
    assert.deepEqual(await r.needs(), ['Oven: session failed']);
    await retryTurn(r.session, CLI, undefined);
    await r.endTurn();
    await assertEachSentOnce(r, 1);
  });
});
