import type * as vscode from 'vscode';
import { RUNNABLE_AGENTS } from '../../agents';
import type { AgentSettings } from '../../dispatch/config';
import { Blocked } from '../../model/errors';
import { requireAgent } from '../../runners/builtin/agent-process';
import { inert } from '../inert';
import { pick } from '../target';
import { agentCommand, agentProtocol } from './agent-command';
import { pickOne } from './choose-daemon';
import { agentsOnPath } from './found-agents';

/** One of the agents on PATH, or the user's own command, which must exist. It does not ask when there is only one. */
export async function chooseAgent(): Promise<AgentSettings> {
  const [command, protocol] = [agentCommand(), agentProtocol()];
  const custom = protocol ? 'Custom command (Agent Client Protocol)' : 'Custom command';
  const items: (vscode.QuickPickItem & Pick<AgentSettings, 'agent' | 'command'>)[] = [
    ...agentsOnPath().map(({ name, title }) => ({
      label: title,
      description: name,
      agent: name,
    })),
    ...(command.length > 0 ? [{ label: custom, description: inert(command.join(' ')), agent: 'custom', command }] : []),
  ];
  const [only, other] = items;
  if (!only)
    throw new Blocked(
      `None of ${new Intl.ListFormat('en-GB').format(RUNNABLE_AGENTS.map(({ name }) => name))} is on PATH. Install one, or name your own in the setting wayfinder.agent.command.`,
    );
  const chosen = other ? await pick(items, { placeHolder: 'Which agent?', ignoreFocusOut: true }) : only;
  const settings: AgentSettings = {
    kind: 'builtin',
    agent: chosen.agent,
    command: chosen.command,
    ...(chosen.command && protocol && { protocol }),
    permissions: 'agent',
    models: {},
  };
  requireAgent(settings);
  return settings;
}

export async function chooseWorkers(earlier: AgentSettings | undefined): Promise<AgentSettings> {
  const settings = await chooseAgent();
  const { permissions } = await pickOne('What may workers do without asking?', [
    { label: 'Read, and search the web', detail: 'Enough for research.', permissions: 'read' as const },
    {
      label: 'Also edit their worktree',
      detail: 'For research notes, prototypes and tasks.',
      permissions: 'edit' as const,
    },
    {
      label: 'The agent’s own defaults',
      detail: 'Whatever its configuration allows with nobody watching.',
      permissions: 'agent' as const,
    },
  ]);
  return { ...settings, permissions, models: earlier?.agent === settings.agent ? earlier.models : {} };
}
