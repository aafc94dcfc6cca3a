// npm run bench [-- PART...]. docs/performance.md gives the method.
import 'tsx';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { build, packageExtension } from '../../scripts/lib/build.mjs';
import { runScript, SetupError } from '../../scripts/lib/errors.mjs';
import { root, vsix } from '../../scripts/lib/project.mjs';
import { makeScratchFolder, removeFolder } from '../../scripts/lib/scratch.mjs';
import { measureAssess } from './assess.mjs';
import { measureDiscovery } from './discovery.mjs';
import { measureGrowth } from './growth.mjs';
import { measureHost } from './host.mjs';
import { measureDispatcherMemory, measureHostMemory } from './memory.mjs';

const MOST_VSIX_MB = 2.5;

function measurePackage() {
  packageExtension();
  const megabytes = statSync(vsix).size / 1e6;
  return [
    {
      work: 'VSIX',
      measured: `${megabytes.toFixed(2)} MB`,
      target: `${MOST_VSIX_MB} MB`,
      ok: megabytes < MOST_VSIX_MB,
    },
  ];
}

function report({ work, measured, target, ok }) {
  console.log(`${ok ? 'ok  ' : 'MISS'}  ${work.padEnd(64)}  ${measured.padEnd(40)}  target ${target}`);
  if (!ok) process.exitCode = 1;
}

const PARTS = {
  assess: measureAssess,
  trace: (place) => createRequire(import.meta.url)('./trace.ts').measureTrace(place),
  discovery: measureDiscovery,
  growth: measureGrowth,
  host: measureHost,
  'dispatcher-memory': measureDispatcherMemory,
  'host-memory': measureHostMemory,
  window: (place) => createRequire(import.meta.url)('./window.ts').measureWindows(place),
  conversation: () => createRequire(import.meta.url)('./conversation.ts').measureConversation(),
  package: measurePackage,
};

// It slows every start of Node, the floor's too, and would flatter the ratios.
delete process.env.NODE_EXTRA_CA_CERTS;

await runScript(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
  if (!names.every((name) => Object.hasOwn(PARTS, name)))
    throw new SetupError(`Usage: npm run bench [-- ${Object.keys(PARTS).join(' ')}]`);
  build();
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
  for (const name of names) {
    const scratch = makeScratchFolder();
    try {
      (await PARTS[name]({ cli: join(root, 'dist', 'cli.js'), scratch })).forEach(report);
    } finally {
      removeFolder(scratch);
    }
  }
});
