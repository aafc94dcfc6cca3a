import { isRemote } from '../../dispatch/config';
import { Blocked } from '../../model/errors';
import { workerEnvironment } from '../../system/secrets';
import { hostOf, parseIssueUrl } from '../../trackers/github/address';
import { findToken } from '../../trackers/github/cli-access';
import { addressOf, repositoryOf } from '../../trackers/github/dispatch-rules';
import { githubSources, type GitHubScope } from '../../trackers/github/dispatch-source';
import { pickOne } from '../dispatch/choose-daemon';
import { isIn } from '../dispatch/service';
import { inert } from '../inert';
import { confirm } from '../notices';
import type { EditorSource } from '../trackers';
import type { GitHubService } from './service';
import { siteOf } from './sign-in';

export function githubSource(github: GitHubService): EditorSource<GitHubScope> {
  return {
    ...githubSources((host, checkout) => github.accessFor(host, checkout, { ask: false })),

    async chooseScope(map, checkout) {
      await map.refresh();
      if (map.error) throw new Blocked(map.error);
      await map.userName();
      const { effort } = map.assessment;
      const { host, owner, name } = addressOf(map.location);
      const repository = repositoryOf(effort);
      await github.accessFor(host, checkout, { ask: true }).requireGrant(repository);
      const { number } = await pickOne('Which issues should be dispatched?', [
        { label: 'This map’s tickets', description: inert(effort.title), number: addressOf(effort.handle).number },
        { label: 'Every Wayfinder ticket of the repository', description: repository.name, number: undefined },
      ]);
      return { kind: 'github', host: host.web, owner, name, map: number };
    },

    covers(scope, checkout, map) {
      const number = parseIssueUrl(map.assessment?.effort.handle ?? '')?.number;
      return number !== undefined && isIn({ checkout }, map) && (scope.map ?? number) === number;
    },

    /** The editor's own sign-in never reaches a worker. */
    async checkWorkers(scope, runner) {
      const host = hostOf(scope.host);
      if (isRemote(runner) || (await findToken(host, workerEnvironment()))) return;
      const detail = `Workers report to GitHub with this machine’s gh sign-in, and there is none. Install gh and run: gh auth login --hostname ${siteOf(host)}`;
      await confirm('Workers could not post their results', detail, 'Continue Anyway');
    },
  };
}
