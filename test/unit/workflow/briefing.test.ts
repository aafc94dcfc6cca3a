import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { briefingOf } from '../../../src/app/briefing/briefing';
import { briefedWorkPrompt } from '../../../src/app/briefing/briefing-text';
import { findTicket } from '../../../src/app/find-ticket';
import { show } from '../../../src/cli/commands/show';
import { talkPrompt } from '../../../src/dispatch/prompts';
import { revisionOf } from '../../../src/dispatch/snapshot';
import { readTicketText } from '../../../src/format/read/ticket-reader';
import { Route } from '../../../src/model/route';
import { addFog, reopenTicket, supersedeTicket } from '../../support/operations';
import { mapTest } from '../github/shop';
import { draft, draftOf, onEveryBackend } from './bakery';

const shown = async ({ tracker }, ticket) =>
  (await show({ map: 'map', ticket }, { services: { openMap: async () => tracker } })).json;

async function subject({ tracker }, name) {
  const route = new Route(await tracker.read());
  return { route, ticket: findTicket(route.effort, name), roots: tracker.roots, isApproved: true };
}

const talk = (tracker, about) => talkPrompt({ ...about, tracker, launcher: '/bin/wayfinder', dispatchId: 'd-1' });

onEveryBackend('the briefing', (test) => {
  test('gives a reopened ticket its last answer and constraints, which no longer bind', async (b) => {
    await b.chart([draft('Hours')]);
    const reopened = async (answer) => {
      await b.advance('Hours', 'decision', answer);
      await reopenTicket(b.tracker, (await b.ticket('Hours')).handle);
      const { before_it_was_reopened: former, constraints } = briefingOf(await subject(b, 'Hours'));
      return [former.answer, former.constraints, constraints];
    };
    assert.deepEqual(await reopened({ value: 'Mornings.', constraints: 'No Sundays.' }), [
      'Mornings.',
      'No Sundays.',
      undefined,
    ]);
    assert.deepEqual(await reopened({ value: 'Nights.', constraints: '' }), ['Nights.', undefined, undefined]);
  });

  test('gives show and each prompt the map, its constraints, and what backs a blocker', async (b) => {
    await b.chart([draftOf('evidence'), draft('Hours'), draft('Site', { blockers: ['Rent'] })], { fog: ['Staff'] });
    await b.advance('Rent', 'evidence', { contradictions_or_limitations: ['Only one landlord.'] });
    await b.advance('Hours', 'decision', { value: 'Mornings.', constraints: 'No work on *Sundays*: ever.' });
    const about = await subject(b, 'Site');
    const { blockers, constraints, decisions, fog, left_out } = briefingOf(about);
    const { handle } = await b.ticket('Hours');
    assert.deepEqual(constraints, [{ from: handle, text: 'No work on *Sundays*: ever.' }]);
    assert.deepEqual([decisions, fog, left_out], [[{ handle, gist: 'Hours: Mornings.' }], ['Staff'], undefined]);
    const [{ confidence, limitations, sources, evidence_files }] = blockers;
    assert.deepEqual([confidence, limitations, sources], ['Confirmed', ['Only one landlord.'], ['notes/lease.md']]);
    assert.deepEqual(
      evidence_files.map((path) => isAbsolute(path) && existsSync(path)),
      [true],
    );
    const texts = [JSON.stringify(await shown(b, 'Site')), talk(b.tracker, about), briefedWorkPrompt(b.tracker, about)];
    for (const text of texts) assert.match(text, /Staff[^]*Mornings[^]*Sundays[^]*Only one landlord/);
    assert.match(texts[1], /`ask` tool, one at a time[^]*wayfinder ask --dispatch d-1 --file F/);

    const record = await shown(b, 'Hours');
    assert.deepEqual([record.answer, record.how_to_work], ['Mornings.', undefined]);
    assert.match(record.rationale, /The crust is better/);
  });

  test('tells a successor what fell, and drops the constraints of what fell', async (b) => {
    await b.chart([draft('Oven'), draft('Flue', { blockers: ['Oven'] })]);
    await b.advance('Oven', 'decision', { value: 'Gas.', constraints: 'Keep the gas main.' });
    await supersedeTicket(b.tracker, 'Oven', 'The main is cut.', draft('Stove'));
    const { replaces, constraints } = await shown(b, 'Stove');
    assert.deepEqual([replaces[0].old_answer, replaces[0].why_it_fell], ['Gas.', 'The main is cut.']);
    assert.equal(replaces[0].old_constraints_which_lapse_unless_repeated, 'Keep the gas main.');
    assert.equal(constraints, undefined);
    await b.advance('Stove', 'decision', { value: 'Electric.' });
    assert.equal((await shown(b, 'Flue')).blockers[0].answer, 'Electric.');
  });

  test('grows without waking a worker', async (b) => {
    await b.chart([draft('Oven'), draft('Hours')]);
    const revision = async () => revisionOf(await subject(b, 'Oven'), { reopenings: 0, rejection: null }).revision;
    const before = await revision();
    await b.advance('Hours', 'decision', { constraints: 'No Sundays.' });
    await addFog(b.tracker, 'Staff');
    assert.equal(await revision(), before);
  });

  test('stays under 30,000 characters, and names what it leaves out', async (b) => {
    await b.chart([draft('Oven'), draft('Flue', { blockers: ['Oven'] })]);
    await b.advance('Oven');
    const { route, ticket, roots } = await subject(b, 'Flue');
    const long = 'A "long"\nline. '.repeat(4000);
    const rule = 'Keep to this rule. '.repeat(10);
    const answered = Array.from({ length: 400 }, (_, at) => ({
      ...route.effort.tickets[0],
      ...{ handle: `t${at}`, id: `T${at}`, answer: long, details: long + rule, constraints: rule },
    }));
    const asked = { ...ticket, question: long, blockedBy: answered.slice(0, 30).map(({ handle }) => handle) };
    const large = new Route({ ...route.effort, notes: long, tickets: [...answered, asked] });
    const about = { route: large, ticket: asked, roots, isApproved: true };
    assert.ok(talk(b.tracker, about).length < 30_000);
    const { constraints, left_out } = briefingOf(about);
    assert.deepEqual([...new Set(constraints.map(({ text }) => text))], [rule]);
    assert.match(left_out.join('\n'), /The end of: the question, the notes[^]*The constraints of: T\d+, T/);
    assert.equal(briefingOf({ ...about, isWhole: true }).question, long);
  });
});

describe('the briefing', () => {
  it('has the sections of a ticket that mean nothing to Wayfinder', () => {
    const text = '# Oven\n\nType: task\n\nRead me.\n\n## Question\n\nWhich?\n\n## Context\n\nNo gas.\n';
    assert.equal(readTicketText(text).otherText, 'Read me.\n\n## Context\n\nNo gas.');
    assert.equal(readTicketText('# Oven\n\nType: task\n\nWhich?\n').otherText, '');
  });

  mapTest('holds no unapproved words of someone without write access', async (m) => {
    const theirs = (title, more) => m.child(title, { author: 'eve', body: '## Question\n\nSECRET?', ...more });
    const [blocker, other] = [theirs('SECRET blocker'), theirs('SECRET decision')];
    for (const issue of [blocker, other]) {
      issue.addComment('## Resolution\n\nGas.', 'ann');
      issue.close();
    }
    const own = theirs('Oven', { blockedBy: [blocker], body: '## Question\n\nWhich?\n\n## More\n\nSECRET' });
    m.map.edit(`${m.map.body}- SECRET fog\n`.replace('far\n', 'far\n\n- SECRET choice\n'), 'rita');
    const about = await subject(m, own.url);
    const prompt = talk(m.tracker, about);
    assert.doesNotMatch(prompt, /SECRET/);
    assert.match(prompt, /#\d+: Gas\.[^]*Which\?[^]*without write access: the map’s fog and index/);
    assert.doesNotMatch(briefedWorkPrompt(m.tracker, about), /SECRET|Which\?/);
  });
});
