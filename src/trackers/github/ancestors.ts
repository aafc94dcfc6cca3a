/** The issues above a ticket, by which one that is nested is traced to its map. */
import type { Features } from './state';
import { LOCATED, type Located } from './nodes';

const DEEPEST_NESTING = 8;

export interface Ancestor extends Located {
  body: string;
  ancestor?: Ancestor | null;
}

export interface WithAncestors {
  ancestor?: Ancestor | null;
  detachments?: { nodes: unknown[] | null } | null;
}

/** The ancestors hold no connection, so they add nothing to the cost of a query. */
export function ancestorsSelection({ subIssues, linkEvents }: Features): string {
  if (!subIssues) return '';
  const above = (levels: number): string =>
    levels === 0 ? '' : `ancestor: parent { ${LOCATED} body ${above(levels - 1)} }`;
  const detachments =
    'detachments: timelineItems(last: 1, itemTypes: [PARENT_ISSUE_REMOVED_EVENT]) { nodes { __typename } }';
  return `${above(DEEPEST_NESTING)} ${linkEvents ? detachments : ''}`;
}

/** The nearest comes first. */
export function ancestorsOf({ ancestor }: WithAncestors): Ancestor[] {
  return ancestor ? [ancestor, ...ancestorsOf(ancestor)] : [];
}

export const wasDetached = ({ detachments }: WithAncestors): boolean => Boolean(detachments?.nodes?.length);
