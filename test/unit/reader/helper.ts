import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { assess } from '../../../src/model/assessment';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { map } from './samples';

const NOW = Date.parse('2026-06-01T12:00:00Z');

/** Writes the files (`{ linkTo }` is a symbolic link) beside a healthy map, unless they hold one, and assesses it. */
export async function assessFiles(files, dir = '.scratch/bakery') {
  const root = mkdtempSync(join(tmpdir(), 'wayfinder-reader-'));
  const hasMap = Object.keys(files).some((name) => name.toLowerCase() === 'map.md');
  try {
    for (const [name, content] of Object.entries(hasMap ? files : { 'map.md': map(), ...files })) {
      const path = join(root, dir, name);
      mkdirSync(dirname(path), { recursive: true });
      if (content.linkTo) symlinkSync(content.linkTo, path);
      else writeFileSync(path, content);
    }
    return assess(await new LocalTracker(join(root, dir)).read(), NOW);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

const ERRORS = /^(?:unreadable-|dangling-blocker|blocker-cycle|duplicate-id|unknown-status)/;
const NOTES = /^(?:unknown-type|resolved-not-indexed|duplicate-fog|fog-already-ticketed)/;
const severityOf = (code) => (ERRORS.test(code) ? 'error' : NOTES.test(code) ? 'info' : 'warning');
const pick = (object, like) => Object.fromEntries(Object.keys(like).map((key) => [key, object[key]]));

/** For each thing that a case may expect: what was read, and what should have been. */
function comparisons({ effort, route, findings, gate, next, finished }) {
  const named = (start) => effort.tickets.find(({ handle }) => basename(handle).startsWith(start));
  const handles = (starts) => starts.map((start) => named(start)?.handle ?? start);
  const each = (object, read) => Object.fromEntries(Object.entries(object).map(([key, v]) => [key, read(key, v)]));
  const viewOf = (ticket) => ({
    ...ticket,
    blockedBy: ticket.blockedBy.toSorted(),
    held: route.heldBecause(ticket) !== undefined,
    owner: ticket.claim?.owner,
  });
  return {
    count: (want) => [effort.tickets.length, want],
    frontier: (want) => [route.frontier.map(({ handle }) => handle), handles(want)],
    fog: (want) => [effort.fog.length, want],
    effort: (want) => [pick(effort, want), want],
    tickets: (want) => [
      each(want, (start, fields) => pick(viewOf(named(start)), fields)),
      each(want, (_, fields) => (fields.blockedBy ? { ...fields, blockedBy: handles(fields.blockedBy) } : fields)),
    ],
    findings: (want) => [
      want.map((code) => [code, findings.find((finding) => finding.code === code)?.severity]),
      want.map((code) => [code, severityOf(code)]),
    ],
    lines: (want) => [each(want, (code) => findings.find((finding) => finding.code === code)?.line), want],
    absent: (want) => [findings.filter(({ code }) => want.includes(code)), []],
    clean: () => [findings.filter(({ severity }) => severity !== 'info').map(({ message }) => message), []],
    gate: (want) => [each(want, (number) => Object.values(gate)[number - 1].met), want],
    next: (want) => [next.action, want],
    finished: (want) => [finished, want],
  };
}

/** One test for each case. `tickets` and `frontier` name a ticket by the start of its file name. */
export function itReads(cases) {
  for (const { name, files, dir, ...expected } of cases) {
    it(name, async () => {
      assert.notDeepEqual(expected, {}, 'The case expects nothing.');
      const compare = comparisons(await assessFiles(files, dir));
      for (const [what, want] of Object.entries(expected)) {
        const [actual, right] = compare[what](want);
        assert.deepEqual({ [what]: actual }, { [what]: right });
      }
    });
  }
}
