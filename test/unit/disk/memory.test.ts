import assert from 'node:assert/strict';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { EffortReader } from '../../../src/trackers/local/effort-reader';
import { map, open } from '../reader/samples';
import { writeFiles } from '../worker/site';

describe('reading a local map again', () => {
  let folder;

  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'wayfinder-memory-'));
    writeFiles(folder, { 'map.md': map(), 'issues/01.md': open(), 'issues/02.md': open('01') });
  });
  afterEach(() => rmSync(folder, { recursive: true }));

  for (const [what, changed] of Object.entries({ 'every file': undefined, 'one file': new Set(['issues/01.md']) })) {
    it(`keeps no earlier reading alive, when it reads ${what}`, async () => {
      const reader = new EffortReader(join(folder, 'map.md'));
      const saveAndRead = async () => {
        appendFileSync(join(folder, 'issues/01.md'), 'More.\n');
        return new WeakRef((await reader.read(changed)).effort);
      };
      const readings = [await saveAndRead(), await saveAndRead(), await saveAndRead()];
      // A WeakRef keeps its target until the turn ends.
      await yieldTurn();
      setFlagsFromString('--expose-gc');
      runInNewContext('gc')();
      assert.deepEqual(
        readings.map((reading) => reading.deref()),
        [undefined, undefined, reader.last.effort],
      );
    });
  }
});
