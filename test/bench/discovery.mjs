// Times the search for maps in a large repository.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { timeRow } from './rows.mjs';

const PACKAGES = 100;
const FOLDERS_IN_A_PACKAGE = 10;
const FILES_IN_A_FOLDER = 20;
const MAPS = 10;
const ROUNDS = 11;

const PARAGRAPH = 'The service reads a request, checks it against the rules below and stores what it decided.\n\n';
const page = (...headings) => `# A page\n\n${headings.map((text) => `## ${text}\n\n${PARAGRAPH.repeat(12)}`).join('')}`;

/** One page in fifty has a heading of a map's, so that its structure has to be read. */
function markdownFor(number) {
  if (number < MAPS) return page('Destination', 'Decisions so far', 'Not yet specified');
  return page('Overview', 'Usage', number % 50 === 0 ? 'Destination' : 'Options', 'Limits');
}

/** 20,000 files in 1,000 folders. Every fourth is Markdown, and no map is named map.md. */
function generateRepository(root) {
  const folders = PACKAGES * FOLDERS_IN_A_PACKAGE;
  for (let at = 0; at < folders; at++) {
    const folder = join(root, 'packages', `package-${at % PACKAGES}`, `part-${Math.floor(at / PACKAGES)}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < FILES_IN_A_FOLDER; file++) {
      if (file % 4 === 0) writeFileSync(join(folder, `page-${file}.md`), markdownFor((file / 4) * folders + at));
      else writeFileSync(join(folder, `source-${file}.ts`), 'export {};\n');
    }
  }
}

function timeList(cli, root) {
  const start = performance.now();
  const output = execFileSync(process.execPath, [cli, 'list'], { cwd: root, encoding: 'utf8' });
  const ms = performance.now() - start;
  assert.equal(output.match(/page-0\.md/g)?.length, MAPS);
  return ms;
}

/** The longest gap in a 1 ms timer while `work` runs. */
async function longestBlockOf(work) {
  let [longest, last] = [0, performance.now()];
  const tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await work().finally(() => clearInterval(timer));
  tick();
  return longest;
}

export async function measureDiscovery({ cli, scratch }) {
  const { findMapFiles } = createRequire(import.meta.url)('../../src/trackers/local/discover.ts');
  generateRepository(scratch);
  const lists = Array.from({ length: ROUNDS }, () => timeList(cli, scratch));
  const blocks = [];
  while (blocks.length < ROUNDS)
    blocks.push(await longestBlockOf(async () => assert.equal((await findMapFiles(scratch)).length, MAPS)));
  return [
    timeRow('list, 20000 files of which 5000 are Markdown', lists),
    timeRow('Longest block while searching those files for maps', blocks, 50),
  ];
}
