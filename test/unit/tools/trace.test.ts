import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EFFORT } from '../worker/site';
import { agentTest } from './agent';
import { atTerminal, skipWithoutTerminal } from './terminal';

const decided = (title, answer) =>
  `# ${title}\n\nType: grilling\nStatus: resolved\n\n## Question\n\nWhich?\n\n## Answer\n\n${answer}\n`;
const SPEC = '# Bakery\r\n\r\nWe follow decision 01.\r\n';
const files = {
  [`${EFFORT}/issues/01-site.md`]: decided('Site', 'The corner shop.'),
  [`${EFFORT}/issues/02-oven.md`]: decided('Oven', 'A deck oven.'),
  [`${EFFORT}/issues/01-fit.md`]:
    '# 01 — Fit\n\n**What to build:** The [site](01-site.md).\n\n**Status:** ready-for-agent\n',
  [`${EFFORT}/spec.md`]: SPEC,
};

describe('brief, trace and their fixes, as commands and tools', () => {
  skipWithoutTerminal();

  agentTest('fail a check until a person has closed each gap', { files }, async (site, connect) => {
    const checked = await site.run(['trace', EFFORT, '--json', '--check']);
    assert.equal(checked.code, 1);
    assert.deepEqual(
      checked.decisions.map(({ handle, inSpec, specLines, buildTickets }) => [handle, inSpec, specLines, buildTickets]),
      [
        ['issues/01-site.md', true, [3], ['issues/01-fit.md']],
        ['issues/02-oven.md', false, [], []],
      ],
    );
    assert.deepEqual(
      checked.findings.map(({ code, handle, line }) => `${code} ${handle}:${line}`),
      ['decision-not-in-spec issues/02-oven.md:10', 'decision-not-built issues/02-oven.md:10'],
    );

    const alone = await connect();
    assert.match(
      (await alone.does('brief', { map: EFFORT })).brief,
      /### \[Oven\]\(issues\/02-oven.md\)[^]*> A deck oven/,
    );
    assert.match((await alone.does('trace', { map: EFFORT })).caveat, /does not prove/);
    const fix = { map: EFFORT, code: 'decision-not-in-spec' };
    assert.match(
      (await alone.does('fix', { ...fix, 'dry-run': true })).changes[0],
      /added to spec.md[^]*> A deck oven/,
    );
    await alone.isRefused('fix', fix, /only when a person asks/);
    const attended = await connect({ person: () => ({ action: 'accept', content: { accept: true } }) });
    await attended.does('fix', fix);
    assert.match(attended.asked[0].message, /> A deck oven/);
    const spec = readFileSync(join(site.checkout, EFFORT, 'spec.md'), 'utf8');
    assert.equal(
      spec.replace(/ "cited as \w+"/, ''),
      `${SPEC}\r\n## Decisions from the map\r\n\r\n[Oven](issues/02-oven.md)\r\n\r\n> A deck oven.\r\n`,
    );

    const exempt = ['exempt', EFFORT, '2', '--from', 'tickets'];
    assert.match((await site.run(exempt)).out, /^BLOCKED: Only a person/);
    assert.match((await atTerminal(site, exempt)).out, /“Oven” needs no build ticket/);
    const clean = await site.run(['trace', EFFORT, '--check']);
    assert.equal(clean.code, 0);
    assert.match(clean.out, /Spec: +spec.md:7\n +Tickets: needs none\n\nThere is no gap/);
  });
});
