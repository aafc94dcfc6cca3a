import fc from 'fast-check';
import { PROPERTIES } from '../../fuzz/properties';

// A short run keeps the fuzzer in step with the code.
describe('the fuzzer’s properties', () => {
  for (const [name, property] of Object.entries(PROPERTIES)) {
    it(name, () => fc.assert(property, { seed: 1, numRuns: 50 }));
  }
});
