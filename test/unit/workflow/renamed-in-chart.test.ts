import assert from 'node:assert/strict';
import { chart } from '../../../src/app/operations/chart';
import { reconcile } from '../../support/operations';
import { draft, onEveryBackend } from './bakery';

onEveryBackend('A ticket that is renamed before a cancelled chart is resumed', (test) => {
  const RESUMES = { Chart: (b, map) => chart(b.place.home, map), Reconcile: (b) => reconcile(b.tracker) };
  for (const [name, resume] of Object.entries(RESUMES)) {
    test(`keeps its name and its dependents, and is not made again by ${name}`, async (b) => {
      const question = 'Which one?';
      const map = await b.prepare({
        tickets: [draft('Oven', { question }), draft('Flue', { question, blockers: ['Oven'] })],
      });
      const stop = new AbortController();
      await assert.rejects(chart(b.place.home, map, { signal: stop.signal, report: () => stop.abort() }), /1 of 2/);
      b.tracker = await b.place.reopen('Bakery');
      await b.change('Oven', { kind: 'title', title: 'Stove' });
      await resume(b, map);
      const { effort, route } = await b.assess();
      assert.deepEqual(
        effort.tickets.map((ticket) => [ticket, ...route.blockersOf(ticket)].map(({ title }) => title)),
        [['Stove'], ['Flue', 'Stove']],
      );
      assert.equal(effort.status, 'ACTIVE');
    });
  }
});
