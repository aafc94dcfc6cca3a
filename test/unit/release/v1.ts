/** Copies of what the first release stored. */
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import startSql from 'sql.js';
import { parse } from 'yaml';
import { initRepository } from '../../../scripts/lib/scratch.mjs';

const FIXTURES = join(__dirname, '../../fixtures/v1');
const MADE_UNDER = '/srv/v1/';

export const expected = (name) => parse(readFileSync(join(FIXTURES, 'expected', `${name}.yaml`), 'utf8'));

export function copyFixture(name, folder) {
  cpSync(join(FIXTURES, name), folder, { recursive: true });
  return folder;
}

/** Every expected field has its value, and every list its length. Fields that were added since are let through. */
export function assertReadsAs(actual, wanted) {
  assert.deepEqual(knownPart(actual, wanted), wanted);
}

function knownPart(actual, wanted) {
  if (actual instanceof Set) return [...actual];
  if (Array.isArray(actual)) return actual.map((item, at) => knownPart(item, wanted?.[at]));
  if (!actual || !wanted || typeof actual !== 'object' || typeof wanted !== 'object') return actual ?? null;
  return Object.fromEntries(Object.keys(wanted).map((key) => [key, knownPart(actual[key], wanted[key])]));
}

/** A ledger holds absolute paths, so work can go on in a copy only once they name it. Nothing else is changed. */
export async function copyLedgerToWorkIn(folder, daemonUrl = undefined) {
  copyFixture('ledger', folder);
  const [checkout, state] = [initRepository(join(folder, 'shop')), join(folder, 'state')];
  const moved = (value) => (value?.startsWith?.(MADE_UNDER) ? join(folder, value.slice(MADE_UNDER.length)) : value);

  const sql = await startSql();
  for (const file of ['bindings.sqlite', 'bindings.previous.sqlite'].map((name) => join(state, name))) {
    const database = new sql.Database(readFileSync(file)).create_function('moved', moved);
    const columns = ['repositoryId', 'map', 'checkout', 'scope', 'directory'];
    database.run(`UPDATE bindings SET ${columns.map((name) => `${name} = moved(${name})`).join(', ')}`);
    writeFileSync(file, database.export());
    database.close();
  }

  const file = join(state, 'dispatch.json');
  const configs = JSON.parse(readFileSync(file, 'utf8'), (key, value) => (key === 'url' && daemonUrl) || moved(value));
  const byNewPath = Object.entries(configs).map(([path, config]) => [moved(path), config]);
  writeFileSync(file, JSON.stringify(Object.fromEntries(byNewPath)));
  return { checkout, state };
}
