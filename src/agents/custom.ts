import { Blocked } from '../model/errors';
import type { Context, Invocation, Preset } from './agent';
import { isWithinLevel } from './drivers/within-level';

/** The user's own command. It gets the prompt on standard input, and all else in its environment. */
export function customPreset(args: string[]): Preset {
  const invoke = (mode: string, session: string, { permissions, model, server }: Context, more = {}): Invocation => ({
    args,
    env: {
      WAYFINDER_MODE: mode,
      WAYFINDER_SESSION: session,
      WAYFINDER_PERMISSIONS: permissions,
      WAYFINDER_MODEL: model ?? '',
      WAYFINDER_MCP_SERVER: JSON.stringify(server),
      ...more,
    },
  });
  return {
    title: 'the custom command',
    resumesElsewhere: false,
    headless: (turn) => invoke(turn.resumes ? 'resume' : 'start', turn.resumes ?? turn.newId, turn),
    resume: (id, context) => invoke('open', id, context),
    interactive: (prompt, context) => invoke('interactive', '', context, { WAYFINDER_PROMPT: prompt }),
  };
}

/** The user's own command, if it speaks the Agent Client Protocol. */
export function acpPreset(args: string[]): Preset {
  const noTerminal = (): never => {
    throw new Blocked('The custom command speaks only the Agent Client Protocol. Talk to it on the ticket’s page.');
  };
  return {
    title: 'the custom command',
    resumesElsewhere: false,
    headless: () => ({ args }),
    async drive(link, turn) {
      const { driveAcp } = await import('./drivers/acp');
      await driveAcp(link, turn, { allows: (call) => isWithinLevel(call, turn.permissions, link.directory) });
    },
    resume: noTerminal,
    interactive: noTerminal,
  };
}
