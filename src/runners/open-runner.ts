import type { Dispatcher } from '../dispatch/tick-context';
import { installedCli } from '../system/launcher';

/** Loads the runner that a configuration names. `build` is the folder that holds the built command line. */
export function runnerOpener(
  stateFolder: string,
  build: string,
  paseoPassword?: (url: string) => Promise<string | undefined>,
): Dispatcher['runnerFor'] {
  return async ({ runner, checkout }) => {
    if (runner.kind === 'builtin') {
      const { builtinRunner } = await import('./builtin/builtin-runner');
      return builtinRunner({ settings: runner, checkout, stateFolder, cli: () => installedCli(stateFolder, build) });
    }
    const { paseoRunner } = await import('./paseo/paseo-runner');
    return paseoRunner(runner, checkout, async () => paseoPassword?.(runner.url));
  };
}
