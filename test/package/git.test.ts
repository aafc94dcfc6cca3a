import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { makeScratchFolder, removeFolder } from '../../scripts/lib/scratch.mjs';
import { cleanCheckout, installGlobally, installInProject } from './places';
import { assertWorks } from './working-command';

describe('npm install from a git URL', () => {
  let scratch;
  beforeEach(() => (scratch = makeScratchFolder()));
  afterEach(() => removeFolder(scratch));

  for (const [where, install] of Object.entries({ 'in a project': installInProject, globally: installGlobally })) {
    it(`gives a working command ${where}`, async () => {
      const checkout = cleanCheckout(scratch);
      const command = install(join(scratch, 'installed'), `git+${pathToFileURL(checkout)}`);
      removeFolder(checkout);
      await assertWorks(command);
    });
  }
});
