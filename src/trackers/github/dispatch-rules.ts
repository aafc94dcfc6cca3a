import type { DispatchRules } from '../../dispatch/source';
import type { Effort } from '../../model/effort';
import { InputError } from '../../model/errors';
import { fullName, parseIssueUrl, type IssueAddress } from './address';
import { isTypeLabel, MAP_LABEL } from './labels';

const DISPATCHED_TYPE = /^wayfinder:(?:grilling|research|prototype|task)$/;

export function addressOf(handle: string): IssueAddress {
  const address = parseIssueUrl(handle);
  if (!address) throw new InputError(`${handle} is not an issue’s URL.`);
  return address;
}

/** The repository of a map, as a grant names it. */
export function repositoryOf({ handle, permanentKey }: Effort): { id: string; name: string } {
  return { id: permanentKey?.repositoryId ?? '', name: handle.split('/').slice(-4, -2).join('/') };
}

export const GITHUB_RULES: DispatchRules = {
  claimsBy: 'assignee',
  canBeRewound: false,

  namesOf({ ticket }, prefix) {
    const address = addressOf(ticket.handle);
    const number = String(address.number);
    return { number, slug: `${prefix}-${number}`, sessionTitle: `${fullName(address)}#${number}`.slice(0, 200) };
  },

  whyMapIsRefused: ({ labels }) => (labels.includes(MAP_LABEL) ? undefined : `The map lacks the ${MAP_LABEL} label.`),

  whyTicketIsRefused({ route: { effort }, ticket, key }) {
    if (key.repositoryId !== effort.permanentKey?.repositoryId) {
      const message = `It is in ${fullName(addressOf(ticket.handle))}, which is not this checkout.`;
      return { code: 'other-repository', message };
    }
    const labels = ticket.labels.filter(isTypeLabel);
    if (labels.length === 1 && DISPATCHED_TYPE.test(labels[0] ?? '')) return undefined;
    const message = `It needs exactly one known wayfinder: type label, and has ${labels.join(', ') || 'none'}.`;
    return { code: 'blocked-label', message };
  },

  howToPost(template, mayClose) {
    const post = 'Post your result with `gh issue comment`, on the issue at the `ticket_handle` address above';
    const sources = 'Nobody else can open the files of this machine, so cite URLs, and quote what has none.';
    const proposal = 'the heading `## Proposed resolution`, then a fenced YAML block';
    return mayClose
      ? `${post}, under the heading \`## Resolution\`, with its evidence under \`## Rationale and sources\`. ${sources} Then close it with \`gh issue close\`.\n\nIf you cannot finish, leave it open, and post ${proposal} with \`kind: blocked\` and a \`reason\`. If your answer has follow-ups, also leave it open, and post the whole result in that way, in this form.\n\n${template}`
      : `${post}: ${proposal} in this form. ${sources} Leave the issue open.\n\n${template}`;
  },
};
