import assert from 'node:assert/strict';
import { createDispatcher } from '../../src/dispatch/create-dispatcher';
import { runnerOpener } from '../../src/runners/open-runner';
import { githubSources } from '../../src/trackers/github/dispatch-source';
import { localSources } from '../../src/trackers/local/dispatch-source';

/** A dispatcher with the real trackers and runners. */
export function realDispatcher({
  stateFolder,
  build = '',
  accessFor = () => assert.fail('No map here is on GitHub.'),
}) {
  const providers = [localSources(), githubSources(accessFor)];
  return createDispatcher({ stateFolder, build, providers, runnerFor: runnerOpener(stateFolder, build) });
}
