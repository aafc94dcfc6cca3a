import { chromium } from 'playwright-core';
import { MissingProgramError } from './errors.mjs';
import { findOnPath, isExecutable, run } from './programs.mjs';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const MACOS_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);

/** The path of a Chromium-based browser. Only as root is one installed: a test run should not ask for sudo. */
export function findBrowser() {
  const chosen = process.env.CHROME_PATH;
  if (chosen && !isExecutable(chosen)) throw new MissingProgramError(`CHROME_PATH names no program: ${chosen}`);
  const found =
    chosen ||
    findOnPath(...NAMES) ||
    [...MACOS_APPS, chromium.executablePath()].find(isExecutable) ||
    installChromium();
  if (found) return found;
  throw new MissingProgramError(
    'No browser was found. Install Chromium or Chrome (on Debian: sudo apt-get install chromium), ' +
      'run "npx playwright-core install chromium", or set CHROME_PATH.',
  );
}

function installChromium() {
  const apt = findOnPath('apt-get');
  if (!apt || process.getuid?.() !== 0) return undefined;
  console.log('Installing chromium with apt-get…');
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  run(apt, ['update', '-qq'], options);
  run(apt, ['install', '-qq', '--yes', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'], options);
  return findOnPath('chromium');
}

export function launchBrowser() {
  return chromium.launch({
    executablePath: findBrowser(),
    args: ['--disable-background-networking', '--disable-quic'],
  });
}
