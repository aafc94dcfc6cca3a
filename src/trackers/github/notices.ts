import { fullName, isSameRepository } from './address';
import { isMapLabel } from './labels';
import { isNearLimit, LONGEST_BODY, MOST_CHILDREN, type MapState } from './state';

export function noticesFor(state: MapState): string[] {
  const { map, asked, features, children, canWrite } = state;
  const subIssues = children.filter(({ parentId }) => parentId === map.nodeId).length;
  return [
    !isSameRepository(asked, map.address) &&
      `${fullName(asked)} is now ${fullName(map.address)}. Update your git remote.`,
    !map.labels.some(isMapLabel) && 'This issue lacks the wayfinder:map label.',
    !canWrite && 'You cannot write to this repository, so the map is read-only.',
    !features.subIssues &&
      'This server has no sub-issues, so tickets join the map by “Part of” lines and its task list.',
    !features.dependencies && 'This server has no issue dependencies, so blockers are kept as “Blocked by” lines.',
    isNearLimit(subIssues, MOST_CHILDREN) &&
      `The map has ${subIssues} of the ${MOST_CHILDREN} sub-issues that GitHub allows.`,
    isNearLimit(map.body.length, LONGEST_BODY) &&
      `The map’s text has ${map.body.length} of the ${LONGEST_BODY} characters that GitHub allows.`,
  ].filter((notice) => notice !== false);
}
