import { plural } from '../../model/words';
import { formatReference, fullName, isSameRepository } from './address';
import { isMapLabel } from './labels';
import { isDropped, type Stages } from './stages';
import { isNearLimit, LONGEST_BODY, MOST_CHILDREN, type MapState } from './state';

export function noticesFor(state: MapState, { spec, specs }: Stages): string[] {
  const { map, asked, features, children, groups = [], canWrite, hiddenMentions = 0, unconfirmedWriters = [] } = state;
  const subIssues = [...children, ...groups].filter(({ parentId }) => parentId === map.nodeId).length;
  const named = (issues: typeof specs) => issues.map(({ address }) => formatReference(address, map.address)).join(', ');
  const otherSpecs = specs.filter((other) => other !== spec && !isDropped(other));
  return [
    !isSameRepository(asked, map.address) &&
      `${fullName(asked)} is now ${fullName(map.address)}. Update your git remote.`,
    spec !== map && !map.labels.some(isMapLabel) && 'This issue lacks the wayfinder:map label.',
    spec !== undefined &&
      otherSpecs.length > 0 &&
      `The spec is ${named([spec])}. Of ${named(otherSpecs)}, which also reads as one, only the build tickets are shown.`,
    !canWrite && 'You cannot write to this repository, so the map is read-only.',
    unconfirmedWriters.length > 0 &&
      `Your token may not ask who can write to this repository, so nothing by ${unconfirmedWriters.join(', ')} is trusted.`,
    hiddenMentions > 0 &&
      `Your token may not read ${plural(hiddenMentions, 'mention')} of this map. A ticket that joins it only by a “Part of” line there is not shown.`,
    !features.subIssues &&
      'This server has no sub-issues, so tickets join the map by “Part of” lines and its task list.',
    !features.dependencies && 'This server has no issue dependencies, so blockers are kept as “Blocked by” lines.',
    isNearLimit(subIssues, MOST_CHILDREN) &&
      `The map has ${subIssues} of the ${MOST_CHILDREN} sub-issues that GitHub allows.`,
    isNearLimit(map.body.length, LONGEST_BODY) &&
      `The map’s text has ${map.body.length} of the ${LONGEST_BODY} characters that GitHub allows.`,
  ].filter((notice) => notice !== false);
}
