import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ensureAgent, REAL_AGENTS } from '../../../scripts/lib/real-agents.mjs';
import { DIALECTS } from './dialects';
import { startScriptedModel } from './scripted-model';

/**
 * A real agent with a scripted model, which keeps all its files in the scratch folder `root`. Start the editor or the
 * command line with `env`. `script(request, calls)` gives a turn's steps, as `startScriptedModel` describes.
 */
export async function startRealAgent(root, script, key = 'opencode-1') {
  const { setUp, calls: own, hasService } = DIALECTS[key];
  const calls = {
    ...own,
    ask: (question) => own.wayfinder('ask', question),
    resolve: (result) => own.wayfinder('resolve', { result: JSON.stringify(result) }),
  };
  const [folder, home, temporary] = [ensureAgent(key), join(root, 'home'), join(root, 'tmp')];
  for (const path of [home, temporary]) mkdirSync(path, { recursive: true });
  const model = await startScriptedModel((request) => script(request, calls));
  const env = {
    PATH: folder + delimiter + process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_DATA_HOME: join(root, 'data'),
    // An agent unpacks libraries there, and leaves them.
    TMPDIR: temporary,
    ...setUp(home, model.origin),
  };
  const { agent: name } = REAL_AGENTS[key];
  return { name, program: join(folder, name), env, model, calls, hasService, close: () => model.close() };
}
