// A custom agent command for the journeys. It notes each run in the file that is its argument.
const { spawnSync } = require('node:child_process');
const { appendFileSync, readFileSync } = require('node:fs');

const { WAYFINDER_MODE: mode, WAYFINDER_SESSION: session } = process.env;
const inTerminal = mode === 'open' || mode === 'interactive';
const prompt = inTerminal ? process.env.WAYFINDER_PROMPT : readFileSync(0, 'utf8');
const server = JSON.parse(process.env.WAYFINDER_MCP_SERVER);
appendFileSync(process.argv[2], `${JSON.stringify({ mode, session, server, prompt, cwd: process.cwd() })}\n`);

if (inTerminal) {
  console.log('Gas or electric?');
  process.stdin.once('data', (typed) => {
    const result = { kind: 'decision', value: String(typed).trim(), owner: 'the user', rationale: 'They said so.' };
    const resolve = ['resolve', ...server.args.slice(1)];
    process.exit(spawnSync(server.command, resolve, { input: JSON.stringify(result) }).status);
  });
} else {
  console.log(`wayfinder-session: ${session}`);
  // The first turn on a ticket about rents never ends by itself.
  if (mode === 'start' && prompt.includes('Shop rents')) setTimeout(() => undefined, 200_000);
}
