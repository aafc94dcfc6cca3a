/** Loaded by `npm run test:live`: makes a scratch repository on a real server the contract suite's only backend. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseIssueUrl } from '../../../src/trackers/github/address';
import { GitHubClient } from '../../../src/trackers/github/client';
import { GitHubHome } from '../../../src/trackers/github/github-home';
import { GitHubTracker } from '../../../src/trackers/github/github-tracker';
import { listMaps } from '../../../src/trackers/github/list-maps';
import { BACKENDS } from '../backends';
import { asPreviewed, targetOf } from './place';

// GitHub allows 500 content-creating requests an hour.
const USUAL_GAP_MS = 7500;
const USAGE = `This suite creates, edits and closes about 170 issues, so it runs only on a scratch repository that you name.
  WAYFINDER_LIVE_REPOSITORY    its full URL
  WAYFINDER_LIVE_TOKEN         a token that may write its issues
  WAYFINDER_LIVE_TEAMMATE      optional: another login with write access, which one test assigns to an issue
  WAYFINDER_LIVE_WRITE_GAP_MS  optional: the pause between writes, ${USUAL_GAP_MS} by default`;

const { WAYFINDER_LIVE_REPOSITORY = '', WAYFINDER_LIVE_TOKEN: token, WAYFINDER_LIVE_WRITE_GAP_MS: gap } = process.env;
const repository = parseIssueUrl(`${WAYFINDER_LIVE_REPOSITORY.replace(/(\.git)?\/?$/, '')}/issues/1`);
const writeGapMs = Number(gap || USUAL_GAP_MS);
if (!repository || !token || !(writeGapMs >= 0)) refuse(USAGE);

const client = new GitHubClient({ host: repository.host, token: async () => token, writeGapMs });
const backend = {
  name: `live, ${WAYFINDER_LIVE_REPOSITORY}`,
  acceptor: '',
  teammate: process.env.WAYFINDER_LIVE_TEAMMATE ?? '',
  open,
};
BACKENDS.splice(0, BACKENDS.length, backend);

function refuse(why) {
  console.error(why);
  process.exit(2);
}

export const mochaHooks = {
  async beforeAll() {
    const { viewer, maps } = await listMaps(client, repository).catch((error) => refuse(error.message));
    if (!viewer.canWrite) refuse(`${viewer.login} has no write access to ${WAYFINDER_LIVE_REPOSITORY}.`);
    if (maps.length > 0) refuse(`A scratch repository has no open map, and this one has “${maps[0].title}”.`);
    backend.acceptor = viewer.login;
  },
};

/** The tests run one at a time, so each can watch every request by standing in for `fetch`. */
async function open(beforeWrite) {
  const checkout = realpathSync(mkdtempSync(join(tmpdir(), 'wayfinder-live-')));
  const access = { client, checkout, requireGrant: async () => {} };
  const created = [];
  const { fetch } = globalThis;
  globalThis.fetch = async (url, init) => {
    const { pathname } = new URL(url);
    if (init.method === 'GET' || pathname.endsWith('/graphql')) return fetch(url, init);
    beforeWrite(repository.host.web + targetOf(pathname));
    const response = await fetch(url, init);
    if (response.status !== 201) return response;
    const made = await response.clone().json();
    if (pathname.endsWith('/issues')) created.push({ ...made, comments: [] });
    else if (pathname.endsWith('/comments'))
      created.find(({ url: issueUrl }) => issueUrl === made.issue_url)?.comments.push(made);
    return response;
  };
  return {
    home: new GitHubHome(access, repository),
    async reopen(title) {
      const map = created.find((issue) => issue.title === title);
      return map && new GitHubTracker(access, { ...repository, number: map.number });
    },
    async written(where) {
      const { body, comments } = created[/new issue (\d+)/.exec(where)[1] - 1];
      const counted = (_, number) => `#${created.findIndex((issue) => issue.number === Number(number)) + 1}`;
      return asPreviewed(body, comments).replace(/#(\d+)/g, counted);
    },
    /** Closes what the test made, and nothing else. */
    async close() {
      globalThis.fetch = fetch;
      rmSync(checkout, { recursive: true });
      for (const { number } of created) {
        const issue = { owner: repository.owner, repo: repository.name, issue_number: number };
        await client.write(({ rest }) => rest.issues.update({ ...issue, state: 'closed' }));
      }
    },
  };
}
