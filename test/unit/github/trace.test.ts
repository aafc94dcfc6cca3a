import assert from 'node:assert/strict';
import { execute } from '../../../src/app/operation';
import { tickCriterion } from '../../../src/app/operations/build';
import { BRIEF, TRACE } from '../../../src/cli/commands/trace-commands';
import { MAP_BODY, mapTest } from './shop';

const run = async (command, m, isAtTerminal = false) =>
  (await command.run({ map: 'map' }, { services: { openMap: async () => m.tracker }, isAtTerminal })).json;

function answer(issue, text) {
  issue.world.wait(60);
  issue.addComment(`Decision: ${text}`, 'ann');
  return issue.close();
}

function build(m, title, text, more = {}) {
  const body = `## What to build\n\n${text}\n\n## Acceptance criteria\n\n- [ ] It works`;
  return m.child(title, { body, labels: ['ready-for-agent'], ...more });
}

describe('The brief and the trace on GitHub', () => {
  mapTest('date a plain citation of a decision that was answered again on the web', async (m) => {
    const oven = answer(m.child('Oven'), 'gas');
    const old = build(m, 'Fit it', `As #${oven.number} says.`);
    build(m, 'Paint it', `White.\n\n## Blocked by\n\n- #${oven.number}`);
    answer(oven.reopen(), 'wood');
    oven.world.wait(60);
    const later = build(m, 'Clean it', `See ${oven.url}#issuecomment-1.`);
    const stale = async () => (await run(TRACE, m)).findings.map(({ handle, line, why }) => [handle, line, why]);
    assert.deepEqual((await run(TRACE, m)).decisions[0].buildTickets, [old.url, later.url]);
    assert.deepEqual(await stale(), [[old.url, 3, 'changed']]);
    await execute(m.tracker, { kind: 'person', name: 'ann' }, tickCriterion, {
      ticket: old.url,
      text: 'It works',
      isDone: true,
    });
    assert.deepEqual(await stale(), [[old.url, 3, 'changed']]);
  });

  mapTest('give an agent nothing that a stranger wrote', async (m) => {
    const author = 'mallory';
    const oven = answer(m.child('INJECTED title', { body: '## Question\n\nINJECTED?', author }), 'gas');
    oven.addComment('Correction: INJECTED', author);
    const silent = m.child('INJECTED too', { author }).close();
    m.child('INJECTED and open', { author });
    const ticket = build(m, 'INJECTED build', `#${oven.number} [INJECTED](INJECTED.md "cited as 1")`, { author });
    const body = MAP_BODY.replace('so far\n', `so far\n\n- [INJECTED too](${silent.url})\n`);
    for (const [text, editor] of [
      [body, 'ann'],
      [`${body.replace('Open a', 'INJECTED')}\n## Notes\n\nINJECTED`, author],
    ]) {
      m.map.edit(text, editor);
      const [{ brief }, trace] = [await run(BRIEF, m), await run(TRACE, m)];
      assert.doesNotMatch(brief + JSON.stringify(trace), /INJECTED/);
      assert.match(brief, /without write access is left out[^]*> gas/);
      assert.deepEqual(trace.decisions[0].buildTickets, [ticket.url]);
    }
    assert.match((await run(BRIEF, m, true)).brief, /INJECTED title/);
  });
});
