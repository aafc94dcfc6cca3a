import { build, packageExtension } from './lib/build.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { runScript } from './lib/errors.mjs';

await runScript(() => {
  ensureDependencies();
  build();
  console.log(packageExtension());
});
