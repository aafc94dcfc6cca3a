/** Which of a map's issues are its plan, and which are the stage after it. */
import { keyOf } from './address';
import { statusOfIssue } from './labels';
import { isBuildIssue, isSpec, statedParents } from './spec-signs';
import { isTrusted, type Issue, type MapState } from './state';

export interface Stages {
  planning: Issue[];
  /** The one that counts. It is `state.map` itself for a spec with no map. */
  spec: Issue | undefined;
  /** Every spec among the children, dropped ones too. */
  specs: Issue[];
  builds: Issue[];
}

export function stagesOf(state: MapState): Stages {
  const { map, children, groups = [] } = state;
  const specs = children.filter(isSpec);
  const hasNoMap = isSpec(map);
  const holders = hasNoMap ? [map, ...specs] : specs;
  const [ids, keys] = [
    new Set(holders.map(({ nodeId }) => nodeId)),
    new Set(holders.map(({ address }) => keyOf(address))),
  ];
  // A group comes before the groups within it.
  for (const group of groups) if (ids.has(group.parentId ?? '')) ids.add(group.nodeId);
  const isOfSpec = (issue: Issue) =>
    issue.parentId === undefined
      ? hasNoMap || (keys.size > 0 && statedParents(issue).some((parent) => keys.has(keyOf(parent))))
      : ids.has(issue.parentId);
  const builds = new Set(children.filter((issue) => isBuildIssue(issue, isOfSpec(issue))));
  return {
    planning: children.filter((issue) => !builds.has(issue) && !specs.includes(issue)),
    spec: hasNoMap ? map : specs.filter((spec) => !isDropped(spec)).sort(byClaimToMap(state))[0],
    specs,
    builds: [...builds],
  };
}

/** Closing a spec as not planned, or as a duplicate, makes room for another. */
export function isDropped(spec: Issue): boolean {
  return !spec.open && statusOfIssue(spec, spec.labels).status !== 'RESOLVED';
}

/** A sub-issue comes before a spec that only names the map, a writer's before a stranger's, and then the oldest. */
function byClaimToMap(state: MapState): (a: Issue, b: Issue) => number {
  const rank = (spec: Issue) => (spec.parentId === undefined ? 2 : 0) + (isTrusted(state, spec) ? 0 : 1);
  return (a, b) => rank(a) - rank(b) || Number(a.databaseId) - Number(b.databaseId);
}
