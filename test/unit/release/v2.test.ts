import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { traceOf } from '../../../src/app/trace/trace';
import { commentsAfterAnswer } from '../../../src/model/discussion';
import { followUpsOn } from '../../../src/model/follow-ups';
import { Route } from '../../../src/model/route';
import { conversationOf } from '../../../src/runners/builtin/conversation-store';
import { DraftStore } from '../../../src/runners/builtin/draft-store';
import { readEvents } from '../../../src/runners/builtin/event-log';
import { unsentAmong } from '../../../src/runners/builtin/replies';
import { readSessions } from '../../../src/runners/builtin/talks';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { realDispatcher } from '../../support/dispatcher';
import { BUILD } from '../worker/site';
import { assertReadsAs } from './v1';

const MAP_THEN = '/srv/v2/shop/.scratch/bakery/map.md';

describe('what release 0.2 stored', () => {
  let scratch, state;
  beforeEach(() => {
    scratch = makeScratchFolder();
    state = join(scratch, 'state');
    cpSync(join(__dirname, '../../fixtures/v2'), scratch, { recursive: true });
  });
  afterEach(() => removeFolder(scratch));

  it('has a map whose marks, follow-ups, spec and citations still hold', async () => {
    const route = new Route(await new LocalTracker(join(scratch, 'shop/.scratch/bakery')).read());
    const { tickets, builds, spec, index } = route.effort;
    const [oven, hours, rent] = tickets;
    assertReadsAs(oven, { answer: 'A gas oven.', constraints: 'Never above 40 kW.', passedGate: true });
    assert.deepEqual(
      [hours.builtOn.length, route.isInDoubt(hours), index.some(({ outdated }) => outdated)],
      [1, false, false],
    );
    assertReadsAs(commentsAfterAnswer(hours), [{ text: 'Correction: from six.' }]);
    assertReadsAs(followUpsOn(rent), { fog: ['Who pays the rates'] });
    assert.equal(spec.title, 'The shop');
    assertReadsAs(builds, [{ question: 'A working oven.', criteria: [{ text: 'It bakes a loaf', isDone: false }] }]);
    assertReadsAs(traceOf(route), {
      decisions: [
        { specLines: [3], builds: [{ handle: 'issues/01-install-the-oven.md' }], needsNoSpec: false },
        { specLines: [], builds: [], needsNoSpec: true },
      ],
      findings: [{ code: 'decision-not-built', handle: 'issues/02-hours.md' }],
    });
  });

  it('has a ledger, a kept result and the outcomes that were seen', async () => {
    const { ledger, reports, outcomes } = realDispatcher({ stateFolder: state, build: BUILD });
    const [binding] = await ledger.bindings();
    assertReadsAs(binding, { title: 'Flour', phase: 'active', need: 'question' });
    const kept = { dispatchId: binding.dispatchId, outcome: { finding: 'Twelve a sack.' } };
    assertReadsAs(await reports.read(), { waiting: [kept] });
    assert.deepEqual(
      Object.values((await outcomes.read()).tickets).map(({ answer }) => answer),
      ['A gas oven.', 'Mornings.', '900 a month.'],
    );
  });

  it('has a conversation whose answer is not sent again, and a draft', async () => {
    const { session, record } = (await readSessions(state)).find((found) => found.record.talk);
    assertReadsAs(record.talk, { kind: 'ticket', map: MAP_THEN, handle: 'issues/05-sign.md' });
    const { exchanges } = await conversationOf(session).read();
    assertReadsAs(exchanges, [
      { question: { question: 'Which colour?', recommended: 'Red' }, reply: { option: 'Green' } },
      { question: { question: 'Lit at night?' }, reply: null },
    ]);
    assert.deepEqual(unsentAmong(exchanges, record), []);
    assertReadsAs((await readEvents(session)).events[1], { type: 'text', text: 'I have looked.\n' });
    const { draft } = await new DraftStore(state, MAP_THEN, 'tickets').read();
    assertReadsAs(draft, { tickets: [{ title: 'Post the hours', criteria: ['It is on the door'] }] });
  });
});
