import { assess } from '../model/assessment';
import { isFinished } from '../model/ticket';
import { assessmentJson } from './assess-json';
import { operation, type Operation } from './operation';
import { reportAsText } from './report';

const map = { about: 'A map.md, its folder, or the URL of a GitHub map', positional: true, required: true } as const;
const ticket = { about: 'A ticket’s id, handle or title', positional: true } as const;

// Only what assessing needs is loaded with this table.
const work = () => import('./work');
const dispatching = () => import('./dispatching');

export const OPERATIONS: Record<string, Operation> = {
  list: operation({
    summary: 'List the maps under a folder, by default this one.',
    inputs: {
      folder: { about: 'Where to look', positional: true },
      github: { about: 'Add the open maps of its remotes', kind: 'flag' },
    },
    async run({ folder = '.', github = false }, { services }) {
      const maps = (await services.findMaps(folder, { onGitHub: github })).map((found) => {
        if ('error' in found) return found;
        const { effort, route, finished, next } = found.assessment;
        const tickets = {
          total: effort.tickets.length,
          finished: effort.tickets.filter(isFinished).length,
          frontier: route.frontier.length,
        };
        return { map: found.map, title: effort.title, status: effort.status, finished, tickets, next };
      });
      const describe = (row: (typeof maps)[number]) =>
        'error' in row
          ? `${row.map}\n  ${row.error}`
          : `${row.title} — ${row.tickets.finished} of ${row.tickets.total} (${row.map})\n  ${row.next.message}`;
      return {
        json: { schema: 'wayfinder-list-v1', maps },
        text: () => maps.map(describe).join('\n') || `There is no map under ${folder}.`,
      };
    },
  }),
  assess: operation({
    summary: 'Report on a map. Changes nothing.',
    inputs: { map },
    async run(input, { services }) {
      const assessment = assess(await (await services.openMap(input.map)).read(), Date.now());
      return { json: assessmentJson(assessment), text: () => reportAsText(assessment, Date.now()) };
    },
  }),
  claim: operation({
    summary: 'Claim the named ticket, or the first on the frontier.',
    inputs: { map, ticket, owner: { about: 'Who is claiming it', required: true } },
    run: async (input, call) => (await work()).claim(input, call),
  }),
  resolve: operation({
    summary: 'Hand in a claimed ticket’s result. It closes the ticket, or is kept as a proposal for a person.',
    inputs: {
      map: { ...map, required: false },
      ticket,
      token: { about: 'The claim’s token' },
      dispatch: { about: 'A dispatched worker’s id, in place of the map, ticket and token' },
      result: { about: 'The result, as YAML or JSON', kind: 'document', required: true },
    },
    run: async (input, call) => (await work()).resolve(input, call),
  }),
  grant: operation({
    summary: 'Allow writing to a GitHub repository, or take that back.',
    inputs: {
      repository: { about: 'OWNER/REPO, or its URL', positional: true, required: true },
      revoke: { about: 'Take it back', kind: 'flag' },
    },
    async run({ repository: name, revoke }, { services }) {
      const granted = !revoke;
      const repository = await services.setGrant(name, granted);
      return {
        json: { repository, granted },
        text: () => `Wayfinder may ${granted ? 'now' : 'not'} write to the issues of ${repository}.`,
      };
    },
  }),
  dispatch: operation({
    summary: 'Run the dispatcher with no window open, for every checkout where it is on.',
    inputs: {
      once: { about: 'Run one tick', kind: 'flag' },
      'dry-run': { about: 'Say what would start, and change nothing', kind: 'flag' },
    },
    run: async (input, call) => (await dispatching()).dispatch({ once: input.once, dryRun: input['dry-run'] }, call),
  }),
};
