/** Maps behind the real trackers. Each has a `source`, and changes a ticket, named by its title, as a person would. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { githubSources } from '../../../src/trackers/github/dispatch-source';
import { localSources } from '../../../src/trackers/local/dispatch-source';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { openFakePlace } from '../github/place';

const DESTINATION = '## Destination\n\nBread by spring.\n';

export const temporaryFolder = () => realpathSync.native(mkdtempSync(join(tmpdir(), 'wayfinder-stress-')));

export function writeLocalMap(checkout, titles) {
  const folder = join(checkout, '.scratch', 'bakery');
  mkdirSync(join(folder, 'issues'), { recursive: true });
  writeFileSync(join(folder, 'map.md'), `# Bakery\n\n${DESTINATION}`);
  for (const [at, title] of titles.entries()) {
    const text = `# ${title}\n\nType: research\nStatus: open\n\n## Question\n\nWhich one?\n`;
    writeFileSync(join(folder, 'issues', `${String(at + 1).padStart(2, '0')}-${title.toLowerCase()}.md`), text);
  }
  return join(folder, 'map.md');
}

export function changeTicket(tracker, title, ...changes) {
  return tracker.change(async (writer) => {
    const ticket = (await writer.read()).tickets.find((one) => one.title === title);
    await writer.changeTicket(ticket, ...changes);
  });
}

export async function openLocalMap(titles) {
  const checkout = temporaryFolder();
  const tracker = new LocalTracker(writeLocalMap(checkout, titles));
  return {
    // The folder is no git checkout, so there is no branch to check.
    source: { ...localSources().open({ map: tracker.location }, checkout), check: async () => {} },
    edit: (title, question) => changeTicket(tracker, title, { kind: 'question', question }),
    resolve: (title) => changeTicket(tracker, title, { kind: 'status', status: 'RESOLVED' }, { kind: 'release' }),
    reopen: (title) => changeTicket(tracker, title, { kind: 'status', status: 'OPEN' }),
    close: async () => rmSync(checkout, { recursive: true }),
  };
}

export async function openGitHubMap(titles) {
  const place = await openFakePlace();
  const { shop } = place;
  const parent = shop.addIssue({ title: 'Bakery', body: DESTINATION, labels: ['wayfinder:map'] });
  for (const title of titles)
    shop.addIssue({ title, body: '## Question\n\nWhich one?\n', labels: ['wayfinder:research'], parent });
  return {
    source: githubSources(() => place.accessFor()).open({
      ...place.repository,
      host: place.github.url,
      map: parent.number,
    }),
    edit: async (title, question) => shop.titled(title).edit(`## Question\n\n${question}\n`),
    resolve: async (title) => shop.titled(title).close().touch({ assignees: [] }),
    reopen: async (title) => shop.titled(title).reopen(),
    close: () => place.close(),
  };
}
