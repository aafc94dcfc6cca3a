// npm run package [-- --publisher ID --repository URL]: builds wayfinder.vsix.
import { parseArgs } from 'node:util';
import { build, packageExtension } from './lib/build.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { runScript, SetupError } from './lib/errors.mjs';

const USAGE =
  'Usage: npm run package [-- --publisher ID --repository HTTPS_URL [--baseContentUrl URL --baseImagesUrl URL]]';

await runScript(() => {
  const listing = parseListing(process.argv.slice(2));
  ensureDependencies();
  build();
  console.log(packageExtension(listing));
});

function parseListing(args) {
  const text = { type: 'string' };
  const options = { publisher: text, repository: text, baseContentUrl: text, baseImagesUrl: text };
  let listing;
  try {
    listing = parseArgs({ args, options }).values;
  } catch (error) {
    throw new SetupError(`${error.message}\n${USAGE}`);
  }
  if (args.length > 0 && !(listing.publisher && listing.repository)) {
    throw new SetupError(`A package for the Marketplace needs both --publisher and --repository.\n${USAGE}`);
  }
  for (const [name, value] of Object.entries(listing)) {
    // Everyone can read these addresses, so one that holds a login is refused too.
    if (name !== 'publisher' && !/^https:\/\/[^\s/@]+\/\S+$/.test(value)) {
      throw new SetupError(`--${name} must be an https:// address with a path, and with no login in it.`);
    }
  }
  return listing;
}
