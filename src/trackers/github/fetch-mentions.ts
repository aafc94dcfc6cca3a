/** The issues that mention another, among which are those that belong to it only by their text. */
import type { Host, IssueAddress } from './address';
import type { GitHubClient, QueryError } from './client';
import { explainMissing } from './fetch-issues';
import { addressOf, LOCATED, nodesOf, PAGE_INFO, type Connection, type Located } from './nodes';
import { inFittingPages, isDenial, mayBeAbout, querySupported } from './query';
import { MOST_CHILDREN, type Features, type Issue } from './state';

export const ISSUE_PATH = ['repository', 'issue'];

/** Its query declares `$size` and `$afterMention`. */
export const MENTIONS = `timelineItems(first: $size, after: $afterMention, itemTypes: [CROSS_REFERENCED_EVENT]) {
  ${PAGE_INFO} nodes { ... on CrossReferencedEvent { source { ... on Issue { ${LOCATED} body } } } }
}`;

export interface WithMentions {
  timelineItems?: Connection<{ source?: Partial<Located & { body: string }> }> | null;
}

/** The mentions of one issue, as far as they have been read. */
export class MentionList {
  readonly sources: Pick<Issue, 'address' | 'body'>[] = [];
  /** How many come from where the token may not read. */
  hidden = 0;
  /** GitHub left some out for another reason. */
  hasGaps = false;
  after: string | undefined;
  hasMore = true;

  addPage({ timelineItems: page }: WithMentions, errors: QueryError[], host: Host): void {
    for (const { source: { number, repository, body = '' } = {} } of nodesOf(page))
      if (number !== undefined && repository)
        this.sources.push({ address: addressOf({ number, repository }, host), body });
    const gaps = (page?.nodes ?? []).flatMap((mention, at) => (mention ? [] : at));
    const hidden = gaps.filter((at) => isHidden(errors, at)).length;
    this.hidden += hidden;
    this.hasGaps ||= !page?.nodes || gaps.length > hidden;
    this.after = page?.pageInfo?.endCursor ?? this.after;
    this.hasMore = page?.pageInfo?.hasNextPage === true;
  }
}

/** GitHub leaves out mentions from where the user may not read, and refuses those from where only the token may not. */
function isHidden(errors: QueryError[], mention: number): boolean {
  const own = errors.filter((error) => mayBeAbout(error, ...ISSUE_PATH, 'timelineItems', 'nodes', mention));
  return own.length > 0 && own.every(isDenial);
}

const QUERY = `query Mentions($owner: String!, $name: String!, $number: Int!, $size: Int!, $afterMention: String) {
  repository(owner: $owner, name: $name) { issue(number: $number) { ${MENTIONS} } }
}`;

export function fetchMentions(
  client: GitHubClient,
  features: Features,
  { owner, name, number, host }: IssueAddress,
): Promise<MentionList> {
  type Data = { repository: { issue: WithMentions | null } | null };
  return inFittingPages(MOST_CHILDREN, async (size) => {
    const mentions = new MentionList();
    while (mentions.hasMore) {
      const variables = { owner, name, number, size, afterMention: mentions.after };
      const { data, errors } = await querySupported<Data>(client, features, () => QUERY, variables, size);
      if (!data) throw explainMissing('the spec’s tickets', errors);
      mentions.addPage(data.repository?.issue ?? {}, errors, host);
    }
    return mentions;
  });
}
