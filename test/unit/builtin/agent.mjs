// A custom agent that records how it was called, then does as the test orders. It ends when its folder is removed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const [folder, ...args] = process.argv.slice(2);
const { pid, ppid, env } = process;
const { WAYFINDER_MODE: mode, WAYFINDER_SESSION: session } = env;
const read = (name) => (existsSync(join(folder, name)) ? JSON.parse(readFileSync(join(folder, name), 'utf8')) : null);
const habits = read('habits') ?? {};

async function startStubbornChild() {
  const code = `process.on('SIGTERM', () => {}); console.log();
    setInterval(() => fs.existsSync(process.argv[1]) || process.exit(), 50)`;
  const options = { stdio: ['ignore', 'pipe', 'ignore'], detached: habits.detaches };
  const child = spawn(process.execPath, ['-e', code, folder], options);
  await once(child.stdout, 'data');
  return child.pid;
}

const prompt = env.WAYFINDER_PROMPT ?? (await text(process.stdin));
const child = habits.hasStubbornChild ? await startStubbornChild() : undefined;
if (!habits.isSilent) console.log(`wayfinder-session: ${session}`);
const call = { pid, ppid, child, mode, session, prompt, args, cwd: process.cwd(), env };
const given = { permissions: env.WAYFINDER_PERMISSIONS, model: env.WAYFINDER_MODEL, server: env.WAYFINDER_MCP_SERVER };
appendFileSync(join(folder, 'calls'), `${JSON.stringify({ ...call, ...given })}\n`);

for (let done = 0; existsSync(folder); await sleep(20)) {
  const order = read(`order-${pid}-${done}`);
  if (!order) continue;
  done++;
  process.stdout.write(order.say ?? '');
  if (order.exit !== undefined) process.exit(order.exit);
}
process.exit(1);
