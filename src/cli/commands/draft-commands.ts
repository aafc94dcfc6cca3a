import { command, map, type Command } from './command';

const drafting = () => import('./drafting');
const dispatch = { about: 'Your session’s id, from your prompt, in place of the map' } as const;

export const DRAFT_COMMANDS: Record<string, Command> = {
  'propose-spec': command({
    summary: 'When the user asks for a map’s spec, hand in your draft. Nothing is written until they confirm it.',
    inputs: {
      map,
      dispatch,
      spec: { about: 'Its title and body, or its Markdown', kind: 'document', required: true },
    },
    drafts: 'spec',
    run: async (input, call) => (await drafting()).proposeDraft('spec', input, input.spec, call),
  }),
  'propose-tickets': command({
    summary: 'When the user asks to cut a spec, hand in its build tickets. Nothing is written until they confirm them.',
    inputs: { map, dispatch, builds: { about: 'The build tickets', kind: 'document', required: true } },
    drafts: 'tickets',
    run: async (input, call) => (await drafting()).proposeDraft('tickets', input, input.builds, call),
  }),
};
