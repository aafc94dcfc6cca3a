import assert from 'node:assert/strict';
import { simulate } from '../../support/simulation/simulation';
import { simulateWorkingDay } from '../../support/simulation/working-day';

const BATCHES = 6;
const SEEDS_IN_A_BATCH = 50;

describe('the dispatcher, in a seeded simulation', () => {
  for (let first = 1; first <= BATCHES * SEEDS_IN_A_BATCH; first += SEEDS_IN_A_BATCH) {
    it(`keeps its invariants and finishes the work, for ${SEEDS_IN_A_BATCH} seeds from ${first}`, async () => {
      for (let seed = first; seed < first + SEEDS_IN_A_BATCH; seed++) {
        const { violations } = await simulate(seed);
        assert.deepEqual(violations, [], `${violations.join('; ')}. Replay: npm run simulate -- --seed ${seed}`);
      }
    });
  }

  for (const seed of [1, 2, 3, 4, 5, 10]) {
    it(`loses no result and hides no wait beside git, for seed ${seed}`, async () => {
      const { violations } = await simulateWorkingDay(seed);
      assert.deepEqual(violations, [], `${violations.join('; ')}. Replay: npm run simulate -- --git --seed ${seed}`);
    });
  }

  it('replays a seed exactly', async () => {
    const [first, again, other] = [await simulate(7), await simulate(7), await simulate(8)];
    assert.deepEqual(again.trace, first.trace);
    assert.notDeepEqual(other.trace, first.trace);
  });
});
