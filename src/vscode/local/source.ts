import { isSamePath } from '../../system/same-path';
import { localSources, type LocalScope } from '../../trackers/local/dispatch-source';
import { locateMap } from '../../trackers/local/layout';
import type { EditorSource } from '../trackers';
import { guardWrite } from '../write-guard';

export const localSource: EditorSource<LocalScope> = {
  ...localSources(guardWrite),
  chooseScope: (map, _checkout, branch) => ({ kind: 'local', map: map.location, branch }),
  covers: (scope, _checkout, map) => isSamePath(scope.map, map.location),
  locationIn: (scope) => locateMap(scope.map),
  onBranch: (scope, branch) => ({ ...scope, branch }),
};
