/** The built command line on a real terminal, where the caller counts as a person. */
import { join } from 'node:path';
import { findOnPath } from '../../../scripts/lib/programs.mjs';
import { execute } from '../worker/site';

export function skipWithoutTerminal() {
  before(function () {
    // Other systems' `script` takes other options.
    if (process.platform !== 'linux' || !findOnPath('script')) this.skip();
  });
}

export const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** `args` is a list, or a line for the shell. The `lines` are typed in. */
export function atTerminal(site, args, ...lines) {
  const program = [process.execPath, join(site.build, 'cli.js'), '--state', site.state].map(quoted).join(' ');
  const command = `${program} ${Array.isArray(args) ? args.map(quoted).join(' ') : args}`;
  const options = { cwd: site.checkout, env: { ...site.env, SHELL: '/bin/sh' }, input: lines.join('\n') + '\n' };
  return execute('script', ['-qec', command, '/dev/null'], options);
}
