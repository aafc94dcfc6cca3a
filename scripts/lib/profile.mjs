import { join } from 'node:path';
import { writeFileWithFolders } from './scratch.mjs';

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.ignoreRecommendations': true,
};

/** The folders of an editor profile that is kept apart from the user's own. */
export function profileIn(folder) {
  const userData = join(folder, 'user-data');
  const settingsFile = join(userData, 'User', 'settings.json');
  return {
    folder,
    settingsFile,
    globalStorage: join(userData, 'User', 'globalStorage'),
    args: ['--user-data-dir', userData, '--extensions-dir', join(folder, 'extensions')],
    writeSettings(settings = {}) {
      writeFileWithFolders(settingsFile, JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2));
    },
  };
}
