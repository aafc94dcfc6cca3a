import { randomUUID } from 'node:crypto';
import { mkdir, readFile, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { agentSchema } from '../../dispatch/config';
import { Blocked } from '../../model/errors';
import { launcherPath } from '../../system/paths';
import { presetOf, queryAgent, requireAgent } from './agent-process';
import { runInTerminal } from './supervisor';

const briefSchema = z.object({ settings: agentSchema, prompt: z.string(), cwd: z.string() });

const folderOf = (stateFolder: string) => join(stateFolder, 'briefs');

/** A terminal is given this id in place of the prompt, which is therefore never in a command that could be run again. */
export async function leaveBrief(stateFolder: string, brief: z.infer<typeof briefSchema>): Promise<string> {
  const id = randomUUID();
  await mkdir(folderOf(stateFolder), { recursive: true });
  await writeFile(join(folderOf(stateFolder), `${id}.json`), JSON.stringify(brief));
  return id;
}

/** A `.cmd` shim cannot pass on a line break or a double quote. */
export function promptFor(program: string, prompt: string): string {
  return /\.(?:cmd|bat)$/i.test(program) ? prompt.replace(/[\r\n]+/g, ' ').replaceAll('"', "'") : prompt;
}

/** Opens the user's agent on a brief, with its own permissions and Wayfinder's tools. A brief is used once. */
export async function openBrief(stateFolder: string, id: string): Promise<void> {
  const path = join(folderOf(stateFolder), `${z.uuid().parse(id)}.json`);
  const alreadySent = (): never => {
    throw new Blocked('This prompt has already been sent. Resume the conversation with your agent’s own command.');
  };
  const { settings, prompt, cwd } = briefSchema.parse(JSON.parse(await readFile(path, 'utf8').catch(alreadySent)));
  // Of two terminals that have both read it, only one can unlink it. `rm` would let both through.
  await unlink(path).catch(alreadySent);
  const context = {
    permissions: 'agent' as const,
    model: undefined,
    server: { command: launcherPath(stateFolder), args: ['mcp'] },
    folder: join(stateFolder, 'agents'),
    query: (args: string[]) => queryAgent(settings, args, cwd),
  };
  // A custom command is given the prompt in a variable.
  const text = settings.agent === 'custom' ? prompt : promptFor(requireAgent(settings), prompt);
  await runInTerminal(settings, presetOf(settings).interactive(text, context), cwd);
}
