import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Configs } from '../../dispatch/config';
import { Blocked } from '../../model/errors';

const LAST_SEEN = 'agentCommand';
const LAST_PROTOCOL = 'agentProtocol';

/** These settings have machine or application scope, so a repository cannot set them. */
export function userSetting<Value>(name: string, fallback: Value): Value {
  return vscode.workspace.getConfiguration('wayfinder').inspect<Value>(name)?.globalValue ?? fallback;
}

export function agentCommand(): string[] {
  const command = userSetting<unknown>('agent.command', []);
  if (Array.isArray(command) && command.every((part): part is string => typeof part === 'string' && part !== ''))
    return command;
  throw new Blocked(
    `The setting wayfinder.agent.command must list a program and its arguments, none of them empty, such as ["my-agent", "--quiet"]. It is ${JSON.stringify(command)}.`,
  );
}

/** Nothing stands for plain text. */
export function agentProtocol(): 'acp' | undefined {
  return userSetting<unknown>('agent.protocol', 'plain') === 'acp' ? 'acp' : undefined;
}

/** Gives a changed setting to each checkout that runs a custom command. Until it changes, an edit of dispatch.json stands. */
export async function followAgentCommand(memory: vscode.Memento, configs: Configs): Promise<void> {
  const [command, before] = [agentCommand(), memory.get<string[]>(LAST_SEEN)];
  const protocol = agentProtocol();
  if (isDeepStrictEqual(command, before) && protocol === memory.get(LAST_PROTOCOL)) return;
  for (const checkout of before && command.length > 0 ? await configs.checkouts() : []) {
    // One that is not valid is reported by its own window.
    const config = await configs.get(checkout).catch(() => undefined);
    if (config?.runner.kind !== 'builtin' || config.runner.agent !== 'custom') continue;
    await configs.change(checkout, ({ runner }) => Object.assign(runner, { command, protocol }));
  }
  await memory.update(LAST_SEEN, command);
  await memory.update(LAST_PROTOCOL, protocol);
}
