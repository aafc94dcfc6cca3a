import { RUNNABLE_AGENTS } from '../../agents';
import { findProgram } from '../../system/programs';
import { userSetting } from './agent-command';

export const agentsOnPath = () => RUNNABLE_AGENTS.filter(({ name }) => findProgram(name));

export function hasAgent(): boolean {
  const command = userSetting<unknown>('agent.command', []);
  return (Array.isArray(command) && command.length > 0) || agentsOnPath().length > 0;
}
