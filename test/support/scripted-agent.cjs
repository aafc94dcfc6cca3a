// A custom agent command for the journeys. It notes each run in the file that is its argument.
const { spawnSync } = require('node:child_process');
const { appendFileSync, readFileSync } = require('node:fs');

const { WAYFINDER_MODE: mode, WAYFINDER_SESSION: session } = process.env;
const inTerminal = mode === 'open' || mode === 'interactive';
const prompt = inTerminal ? process.env.WAYFINDER_PROMPT : readFileSync(0, 'utf8');
const server = JSON.parse(process.env.WAYFINDER_MCP_SERVER);
appendFileSync(process.argv[2], `${JSON.stringify({ mode, session, server, prompt, cwd: process.cwd() })}\n`);

const handIn = (result) =>
  spawnSync(server.command, ['resolve', ...server.args.slice(1)], { input: JSON.stringify(result) }).status;

if (inTerminal) {
  console.log('Gas or electric?');
  process.stdin.once('data', (typed) => {
    const result = { kind: 'decision', value: String(typed).trim(), owner: 'the user', rationale: 'They said so.' };
    process.exit(handIn(result));
  });
} else {
  console.log(`wayfinder-session: ${session}`);
  // The first turn on a ticket about rents never ends by itself.
  if (mode === 'start' && prompt.includes('Shop rents')) setTimeout(() => undefined, 200_000);
  else if (mode === 'start' && /(Flour|Yeast) prices/.test(prompt))
    handIn({
      schema: 'wayfinder-evidence-v1',
      finding: 'A sack costs twelve.',
      confidence: 'Confirmed',
      primary_source_handles: ['https://example.com/prices'],
      freshness_checked_at: '2026-05-03',
    });
  else console.log('I could not find out.');
}
