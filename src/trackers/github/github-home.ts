import { relative, sep } from 'node:path';
import { Blocked, refusal } from '../../model/errors';
import { titleKey } from '../../model/words';
import { modeOf } from '../../model/ticket';
import { realPath } from '../../system/paths';
import { pendingChart } from '../../app/operations/chart';
import type { MapHome, NewMap, PlannedWrite } from '../../app/tracker';
import { fullName, issueUrl, type RepositoryAddress } from './address';
import { newTicketBody } from './body';
import type { GitHubAccess } from './client';
import { commentText } from './comments';
import { GitHubTracker } from './github-tracker';
import { labelsFor, MAP_LABEL } from './labels';
import { listMaps } from './list-maps';
import { checkLength, RepositoryWrites } from './repository-writes';
import { isNearLimit, LONGEST_BODY, MOST_CHILDREN } from './state';

/** Where a repository's new GitHub maps go. */
export class GitHubHome implements MapHome {
  readonly description: string;
  readonly checkout: string;

  constructor(
    private readonly access: GitHubAccess,
    private readonly repository: RepositoryAddress,
  ) {
    this.description = `GitHub issues of ${fullName(repository)}`;
    this.checkout = access.checkout;
  }

  linkToFile(_title: string, path: string): string {
    const inRepository = relative(realPath(this.checkout), path).split(sep).map(encodeURIComponent).join('/');
    return `${this.repository.host.web}/${fullName(this.repository)}/blob/HEAD/${inRepository}`;
  }

  /** Issue numbers are GitHub's to give, so the preview counts from #1 for the map. */
  async preview(map: NewMap): Promise<PlannedWrite[]> {
    const body = checkedBody(map);
    const { existing } = await this.find(map);
    if (existing && !pendingChart(await new GitHubTracker(this.access, existing).read(), map)) {
      const message = `There is already a map called “${map.title}”, at ${issueUrl(existing)}. Choose another name.`;
      throw refusal('name', message);
    }
    const { tickets } = map.plan;
    const numbered = (number: number) => ({ ...this.repository, number });
    const place = (title: string) =>
      numbered(tickets.findIndex((ticket) => titleKey(ticket.title) === titleKey(title)) + 2);
    const nearLimit = isNearLimit(tickets.length, MOST_CHILDREN) || isNearLimit(body.length, LONGEST_BODY);
    const warning = nearLimit
      ? `This is near GitHub’s limits of ${MOST_CHILDREN} sub-issues and ${LONGEST_BODY} characters.`
      : undefined;
    const where = (title: string, number: number, labels: string[]) =>
      `${fullName(this.repository)}, new issue ${number}: ${title} [${labels.join(', ')}]`;
    return [
      { where: where(map.title, 1, [MAP_LABEL]), text: body, warning },
      ...tickets.map((ticket, at) => ({
        where: where(ticket.title, at + 2, labelsFor(ticket.type, modeOf(ticket.type, ticket.mode))),
        text:
          newTicketBody({ question: ticket.question || ticket.title }, numbered(1), ticket.blockers.map(place)) +
          (ticket.resolved ? `\n${commentText.answer(ticket.resolved)}\n` : ''),
      })),
    ];
  }

  async findOrCreate(map: NewMap): Promise<GitHubTracker> {
    const body = checkedBody(map);
    const { existing, repository, viewer } = await this.find(map);
    if (existing) return new GitHubTracker(this.access, existing);
    const writes = new RepositoryWrites(this.access, repository, viewer);
    const tracker = new GitHubTracker(
      this.access,
      await writes.createIssue([repository.id, map.title], { title: map.title, body, labels: [MAP_LABEL] }),
    );
    await tracker.change(async (writer) => (await writer.mapWrites()).addLabels([MAP_LABEL]));
    return tracker;
  }

  private async find({ title }: NewMap) {
    const listing = await listMaps(this.access.client, this.repository);
    return { ...listing, existing: listing.maps.find((map) => titleKey(map.title) === titleKey(title))?.address };
  }
}

function checkedBody({ header, body, plan }: NewMap): string {
  if (plan.tickets.length > MOST_CHILDREN) {
    throw new Blocked(
      `GitHub allows a map ${MOST_CHILDREN} sub-issues, and this one would have ${plan.tickets.length}.`,
    );
  }
  return checkLength(`Status: ${header.status}\nUpdated: ${header.updated}\n\n${body}`, 'The map, with its plan,');
}
