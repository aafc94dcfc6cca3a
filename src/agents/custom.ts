import type { Context, Invocation, Preset } from './agent';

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
    choosesOwnId: false,
    resumesElsewhere: false,
    headless: (turn) => ({
      ...invoke(turn.resumes ? 'resume' : 'start', turn.resumes ?? turn.newId, turn),
      input: turn.prompt,
    }),
    resume: (id, context) => invoke('open', id, context),
    interactive: (prompt, context) => invoke('interactive', '', context, { WAYFINDER_PROMPT: prompt }),
    sessionId: /^wayfinder-session: (\S+)\r?\n/m,
    refusal: /^wayfinder-refused\b/m,
  };
}
