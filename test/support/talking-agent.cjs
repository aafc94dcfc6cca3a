// A custom agent command that holds a conversation. It notes each prompt in the file that is its argument.
const { spawnSync } = require('node:child_process');
const { appendFileSync, readFileSync } = require('node:fs');

const { WAYFINDER_MODE: mode, WAYFINDER_SESSION: session } = process.env;
const prompt = process.env.WAYFINDER_PROMPT ?? readFileSync(0, 'utf8');
const server = JSON.parse(process.env.WAYFINDER_MCP_SERVER);
appendFileSync(process.argv[2], `${JSON.stringify({ mode, session, prompt })}\n`);
console.log(`wayfinder-session: ${session}`);

/** The file beside the notes lists steps. The first whose `when` is in the prompt is taken. */
const steps = JSON.parse(readFileSync(`${process.argv[2]}.json`, 'utf8'));
const { say = '', run, input, hangs, ticks = 0 } = steps.find(({ when }) => prompt.includes(when)) ?? {};
console.log(say);
if (run) {
  const options = { input: JSON.stringify(input), stdio: ['pipe', 'ignore', 'inherit'] };
  process.exitCode = spawnSync(server.command, [run, ...server.args.slice(1)], options).status;
}
for (let tick = 1; tick <= ticks; tick += 1) setTimeout(() => console.log(`Said at ${Date.now()}.`), tick * 730);
if (hangs) setTimeout(() => undefined, 200_000);
