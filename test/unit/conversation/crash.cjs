// Preloaded into the command line. It stops the named command at one step: before or after a write or a spawn.
const childProcess = require('node:child_process');
const fs = require('node:fs/promises');

const { command, step, how } = JSON.parse(process.env.CRASH);
let passed = 0;

function pass() {
  if (passed++ !== step) return;
  if (how === 'full disk') throw Object.assign(new Error('No space'), { code: 'ENOSPC' });
  process.kill(process.pid, 'SIGKILL');
}

if (process.argv.includes(command)) {
  const [{ rename }, { spawn }] = [fs, childProcess];
  fs.rename = async (...args) => {
    pass();
    await rename(...args);
    pass();
  };
  childProcess.spawn = (program, args, options) => {
    const child = spawn(program, args, options);
    if (args.includes('turn')) pass();
    return child;
  };
}
