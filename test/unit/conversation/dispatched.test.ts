import assert from 'node:assert/strict';
import { skipWithoutTerminal } from '../tools/terminal';
import { DECISION, evidence } from '../worker/site';
import { OVEN, roomTest } from './room';

describe('a dispatched worker’s question', () => {
  skipWithoutTerminal();

  roomTest(
    'frees its slot, holds back the reminder and updates, and is answered once',
    { type: 'research' },
    async (r) => {
      await r.dispatch();
      await r.ask();
      await r.endTurn();
      const { busy, bindings } = await r.tick();
      assert.deepEqual([busy, bindings[0].needsUser], [0, 'has a question']);
      await r.rewrite((text) => text.replace('Which one?', 'Which two?'));
      assert.match((await r.tick()).bindings[0].diagnostic, /update waits for your answer/);
      assert.equal(r.prompts().length, 1);

      r.configure({ permissions: 'edit' });
      assert.match((await r.run('answer', r.map, 'Oven', '2')).reason, /Only a person/);
      const both = await Promise.all([r.answer('1'), r.answer('2')]);
      assert.deepEqual(both.map(({ code }) => code).sort(), [0, 1]);
      const [first] = r.host.calls();
      const { mode, session, permissions, prompt } = await r.call();
      assert.deepEqual([mode, session, permissions], ['resume', first.session, 'edit']);
      assert.match(prompt, new RegExp(`^You asked[^]*Which oven\\?[^]*${both[0].code === 0 ? 'Gas' : 'Wood'}`));
      await r.endTurn();
      await r.tick();
      assert.match((await r.call()).prompt, /Which two\?/);
      assert.equal(r.prompts().length, 3);
    },
  );

  for (const onGitHub of [false, true]) {
    roomTest(`is asked and kept while dispatch is off${onGitHub ? ', on GitHub' : ''}`, { onGitHub }, async (r) => {
      await r.dispatch();
      r.configure({ enabled: false });
      await r.ask();
      await r.endTurn();
      const { items } = await r.run('inbox');
      assert.deepEqual(
        items.map(({ why, question }) => [why, question.recommended]),
        [['has a question', 'Gas']],
      );
      assert.equal((await r.run('session')).sessions[0].needsUser, 'has a question');
      assert.match((await r.answer('Gas')).out, /“Which oven\?”, “Gas”, is sent/);
      assert.deepEqual(await r.needs(), []);
      const { title, note } = await r.agent('show');
      assert.deepEqual([title, /as it stood/.test(note)], ['Oven', onGitHub]);
      await r.agent('resolve', DECISION, { env: r.env });
      await r.endTurn();
      assert.deepEqual(await r.needs(), ['Oven: proposal to review']);
      assert.match((await r.person(['review', r.map], 'y')).out, /TICKET_RESOLVED/);
      assert.match((await r.ticket()).details, /agent asked\W+Which oven\?\W+The person replied\W+Gas/);
      assert.doesNotMatch((await r.needs()).join(), /Oven/);
      assert.match((await r.answer('More')).out, /No agent here is working/);
    });
  }

  roomTest('keeps an answer whose turn failed for Retry Turn', { type: 'research' }, async (r) => {
    await r.dispatch();
    await r.ask();
    await r.endTurn();
    await r.answer('Wood');
    await r.endTurn(1);
    await r.rewrite((text) => text.replace('Which one?', 'Which two?'));
    assert.equal((await r.tick()).bindings[0].needsUser, 'session failed');
    assert.match(r.session.read().prompt, /^You asked[^]*Wood/);
  });

  roomTest('starts no turn for words that waited while it finished its ticket', { type: 'research' }, async (r) => {
    await r.dispatch();
    assert.match((await r.answer('Hurry.')).out, /is stored, and is sent when/);
    await r.agent('resolve', evidence('issues/01.md'));
    await r.rewrite((text) => text.replace(/^Status: .*/m, 'Status: resolved'));
    await r.endTurn();
    await r.tick();
    await r.run('inbox');
    assert.deepEqual([r.session.read().turn.state, r.session.read().sentReplies], ['done', undefined]);
  });

  roomTest('is refused by its cause, and can be repeated', {}, async (r) => {
    await r.dispatch();
    for (const [question, why] of [
      [{ ...OVEN, recommended: 'Coal' }, /“Coal” is not the label/],
      [{ ...OVEN, answer: 'Gas' }, /the key “answer”/],
      [{ question: ' ' }, /Give the question/],
    ])
      assert.match((await r.agent('ask', question)).err, why);
    await r.ask();
    assert.match((await r.agent('ask', { ...OVEN, options: ['Gas', 'Coal'] })).reason, /one question at a time/);
    await r.answer('1');
    await r.ask();
    assert.deepEqual(await r.needs(), []);
  });
});
