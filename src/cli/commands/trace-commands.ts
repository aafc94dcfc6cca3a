/** The commands that carry a map's decisions on to its spec and build tickets. */
import { command, map, type Command } from './command';

const tracing = () => import('./tracing');

export const BRIEF = command({
  summary: 'Give the whole map as one Markdown document to write a spec from: every decision, word for word.',
  inputs: { map },
  readOnly: true,
  async run(input, { services, isAtTerminal }) {
    const [{ briefOf }, { Route }] = await Promise.all([import('../../app/brief'), import('../../model/route')]);
    const tracker = await services.openMap(input.map);
    const brief = briefOf(new Route(await tracker.read()), tracker, isAtTerminal ? 'person' : 'agent');
    return { json: { schema: 'wayfinder-brief-v1', map: tracker.location, brief }, text: () => brief };
  },
});

export const TRACE = command({
  summary: 'Show where the spec and the build tickets cite each decision, and the gaps. Changes nothing.',
  inputs: { map, check: { about: 'Fail if there is a gap or a stale citation', kind: 'flag' } },
  readOnly: true,
  run: async (input, call) => (await import('./trace-reply')).trace(input, call),
});

export const TRACE_COMMANDS: Record<string, Command> = {
  brief: BRIEF,
  trace: TRACE,
  exempt: command({
    summary: 'As a person at a terminal, mark a decision as needing no place in the spec, or no build ticket.',
    inputs: {
      map,
      decision: { about: 'A decision’s id, handle or title', positional: true, required: true },
      from: { about: 'spec or tickets', required: true },
      undo: { about: 'Take the mark away', kind: 'flag' },
    },
    commandLineOnly: true,
    run: async (input, call) => (await tracing()).exemptDecision(input, call),
  }),
};
