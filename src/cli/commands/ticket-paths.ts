import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { isInside, realEntry } from '../../system/paths';
import type { Arguments, Command, Services } from './command';

const NAME_TICKETS = ['ticket', 'successor', 'blocker'];

/** A ticket's file, as a shell completes it, becomes its handle. A path that leads anywhere else stays as it is. */
async function asHandle(name: string, map: string, services: Services): Promise<string> {
  // A network path would make Windows contact the host that it names.
  if (!/\.(?:md|markdown)$/i.test(name) || /^[/\\]{2}/.test(name)) return name;
  const [folder, checkout] = (await services.openMap(map)).roots;
  // A map on GitHub has no folder, only the checkout.
  if (folder === undefined || checkout === undefined) return name;
  const path = [folder, '.', checkout].map((root) => resolve(root, name)).find(existsSync);
  if (path === undefined) return name;
  const real = realEntry(path);
  return isInside(folder, real) ? relative(folder, real) : name;
}

async function withHandles(input: Arguments, services: Services): Promise<Arguments> {
  const { map } = input;
  if (typeof map !== 'string') return input;
  const changed: Record<string, unknown> = { ...input };
  for (const key of NAME_TICKETS) {
    const value = input[key] as string | string[] | undefined;
    if (value === undefined) continue;
    const handles = await Promise.all([value].flat().map((name) => asHandle(name, map, services)));
    changed[key] = Array.isArray(value) ? handles : handles[0];
  }
  return changed as Arguments;
}

/** The same commands, which also take a ticket by the path of its file. */
export function takingPaths(commands: Record<string, Command>): Record<string, Command> {
  const adapt = (command: Command): Command => ({
    ...command,
    run: async (input, call) => command.run(await withHandles(input, call.services), call),
  });
  return Object.fromEntries(Object.entries(commands).map(([name, command]) => [name, adapt(command)]));
}
