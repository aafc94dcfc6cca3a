import { version } from '../../../package.json';
import { allTickets } from '../../model/effort';
import { InputError } from '../../model/errors';
import { isFinished } from '../../model/ticket';
import { ASSESS } from './assess';
import { MAP_COMMANDS } from './map-commands';
import { command, map, ticket, type Command } from './command';
import { DISCUSSION_COMMANDS } from './discussion-commands';
import { DRAFT_COMMANDS } from './draft-commands';
import { TICKET_COMMANDS } from './ticket-commands';
import { TRACE_COMMANDS } from './trace-commands';
import { WORK_COMMANDS } from './work-commands';
import { takingPaths } from './ticket-paths';

const dispatching = () => import('./dispatching');
const conversing = () => import('./conversing');
const running = () => import('./running');

const SILENCE = { json: {}, text: () => '' };

/** One with no summary is only started by Wayfinder itself, and is left out of the help. */
export const COMMANDS: Record<string, Command> = {
  list: command({
    summary: 'List the maps under a folder, by default this one.',
    inputs: {
      folder: { about: 'Where to look', positional: true },
      github: { about: 'Add the open maps of its remotes', kind: 'flag' },
    },
    readOnly: true,
    async run({ folder = '.', github = false }, { services }) {
      const maps = (await services.findMaps(folder, { onGitHub: github })).map((found) => {
        if ('error' in found) return found;
        const { effort, route, isPlanned: finished, next } = found.assessment;
        const tickets = {
          total: allTickets(effort).length,
          finished: allTickets(effort).filter(isFinished).length,
          frontier: route.wholeFrontier.length,
        };
        return { map: found.map, title: effort.title, status: effort.status, finished, tickets, next };
      });
      const describe = (row: (typeof maps)[number]) =>
        'error' in row
          ? `${row.map}\n  ${row.error}`
          : `${row.title} — ${row.tickets.finished} of ${row.tickets.total} (${row.map})\n  ${row.next.message}`;
      return {
        json: { schema: 'wayfinder-list-v1', maps },
        text: () =>
          maps.map(describe).join('\n') ||
          `There is no map under ${folder === '.' ? 'this folder' : folder}. Make one with wayfinder chart.`,
      };
    },
  }),
  assess: ASSESS,
  ...takingPaths({ ...WORK_COMMANDS, ...TICKET_COMMANDS, ...DISCUSSION_COMMANDS, ...MAP_COMMANDS }),
  ...TRACE_COMMANDS,
  ask: command({
    summary: 'Put one question to the person, with options. Then end your turn: their answer begins the next.',
    onlyAdds: true,
    idempotent: true,
    inputs: {
      dispatch: { about: 'The id of your session, from your prompt', required: true },
      question: { about: 'The question, its options and the recommended label', kind: 'document', required: true },
    },
    onlyInSession: 'any',
    run: async (input, call) => (await conversing()).ask(input, call),
  }),
  'propose-map': command({
    summary: 'In a conversation that charts, show the person your plan. Nothing is written until they confirm it.',
    onlyAdds: true,
    idempotent: true,
    inputs: {
      dispatch: { about: 'The id of your session, from your prompt', required: true },
      plan: { about: 'The plan, as chart takes it', kind: 'document', required: true },
    },
    onlyInSession: 'chart',
    run: async (input, call) => (await conversing()).proposeMap(input, call),
  }),
  ...DRAFT_COMMANDS,
  inbox: command({
    summary: 'List all that needs you, across maps, most unblocking first.',
    inputs: {},
    readOnly: true,
    commandLineOnly: true,
    run: async (_, call) => (await conversing()).inbox(call),
  }),
  answer: command({
    summary: 'As a person at a terminal, answer an agent’s question, or write to it.',
    inputs: {
      map,
      ticket,
      text: { about: 'An option’s number or label, or your own words', positional: true, required: true },
    },
    commandLineOnly: true,
    run: async (input, call) => (await conversing()).answer(input, call),
  }),
  grant: command({
    summary: 'Allow writing to a GitHub repository, or take that back.',
    inputs: {
      repository: { about: 'OWNER/REPO, or its URL', positional: true, required: true },
      revoke: { about: 'Take it back', kind: 'flag' },
    },
    commandLineOnly: true,
    async run({ repository: name, revoke }, { services }) {
      const granted = !revoke;
      const repository = await services.setGrant(name, granted);
      return {
        json: { repository, granted },
        text: () => `Wayfinder may ${granted ? 'now' : 'not'} write to the issues of ${repository}.`,
      };
    },
  }),
  dispatch: command({
    summary: 'Run the dispatcher with no window open, for every checkout where it is on.',
    inputs: {
      once: { about: 'Run one tick', kind: 'flag' },
      'dry-run': { about: 'Say what would start, and change nothing', kind: 'flag' },
      restore: { about: 'Put back this ticket’s result, which git took away or the map did not take' },
      discard: { about: 'Give up that result instead, so that the ticket can run again' },
    },
    commandLineOnly: true,
    async run({ once, 'dry-run': dryRun, restore, discard }, call) {
      const { dispatch, settleLostResult } = await dispatching();
      const name = restore ?? discard;
      if (name === undefined) return dispatch({ once, dryRun }, call);
      if (once || dryRun || (restore !== undefined && discard !== undefined))
        throw new InputError('Give --restore or --discard alone.');
      return settleLostResult(name, restore === undefined ? 'discard' : 'restore', call);
    },
  }),
  mcp: command({
    summary: 'Serve an agent’s commands as MCP tools, over standard input and output.',
    inputs: { dispatch: { about: 'Serve only this dispatched worker’s own ticket' } },
    commandLineOnly: true,
    async run({ dispatch }, { services }) {
      await (await import('../../mcp/server')).serve(COMMANDS, services, version, dispatch);
      return SILENCE;
    },
  }),
  session: command({
    summary: 'Resume a session of the built-in runner in this terminal, or list the sessions.',
    inputs: { id: { about: 'The session’s id, or its ticket’s title, id or handle', positional: true } },
    commandLineOnly: true,
    async run({ id }, call) {
      const { findSession, listSessions } = await import('./sessions');
      if (id === undefined) return listSessions(call);
      await (await running()).openSession(call.services, await findSession(call, id));
      return SILENCE;
    },
  }),
  turn: command({
    summary: '',
    inputs: {
      id: { about: 'The session’s id', positional: true, required: true },
      turn: { about: 'The turn’s id', positional: true, required: true },
    },
    commandLineOnly: true,
    run: async ({ id, turn }, { services }) =>
      (await running()).runTurn(services, await services.stateFolder(), id, turn).then(() => SILENCE),
  }),
  agent: command({
    summary: '',
    inputs: { brief: { about: 'The id of a brief that the editor left', positional: true, required: true } },
    commandLineOnly: true,
    run: async ({ brief }, { services }) =>
      (await running()).openBrief(await services.stateFolder(), brief).then(() => SILENCE),
  }),
};
