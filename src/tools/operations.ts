import { assess, type Assessment } from '../model/assessment';
import { isFinished } from '../model/ticket';
import type { Tracker } from '../workflow/tracker';
import { assessmentJson } from './assess-json';
import { reportAsText } from './report';

export type FoundMap = { map: string } & ({ assessment: Assessment } | { error: string });

export interface Services {
  /** `state` is the folder that holds the user's grants, where it is not the default one. */
  openMap(map: string, state?: string): Promise<Tracker>;
  findMaps(folder: string, where: { onGitHub: boolean }): Promise<FoundMap[]>;
  /** Returns the repository's URL. */
  setGrant(repository: string, granted: boolean, state?: string): Promise<string>;
}

export interface Operation {
  summary: string;
  positionals: { name: string; optional?: boolean }[];
  /** Each required option, with the word that stands for its value in the usage. */
  options: Record<string, string>;
  /** Options with no value. One that is given reaches `run` as 'true'. */
  flags?: string[];
  run(input: Record<string, string | undefined>, services: Services): Promise<{ json: unknown; text: () => string }>;
}

export const OPERATIONS: Record<string, Operation> = {
  list: {
    summary: 'List the maps under a folder, by default this one. --github adds the open maps of its remotes.',
    positionals: [{ name: 'folder', optional: true }],
    options: {},
    flags: ['github'],
    async run({ folder = '.', github }, services) {
      const maps = (await services.findMaps(folder, { onGitHub: github !== undefined })).map((found) => {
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
  },
  assess: {
    summary: 'Report on a map. Changes nothing.',
    positionals: [{ name: 'map' }],
    options: {},
    async run({ map = '' }, services) {
      const assessment = assess(await (await services.openMap(map)).read(), Date.now());
      return { json: assessmentJson(assessment), text: () => reportAsText(assessment, Date.now()) };
    },
  },
  claim: {
    summary: 'Claim the named ticket, or the first on the frontier.',
    positionals: [{ name: 'map' }, { name: 'ticket', optional: true }],
    options: { owner: 'NAME' },
    async run({ map = '', ticket: name, owner = '', state }, services) {
      const { claimTicket } = await import('../workflow/claim');
      const { ticket, token } = await claimTicket(await services.openMap(map, state), owner, name);
      return {
        json: { handle: ticket.handle, token },
        text: () => `Claimed “${ticket.title}” (${ticket.handle}). Token: ${token}`,
      };
    },
  },
  grant: {
    summary: 'Allow writing to a GitHub repository, given as OWNER/REPO or its URL, or take that back.',
    positionals: [{ name: 'repository' }],
    options: {},
    flags: ['revoke'],
    async run({ repository: name = '', revoke, state }, services) {
      const granted = revoke === undefined;
      const repository = await services.setGrant(name, granted, state);
      return {
        json: { repository, granted },
        text: () => `Wayfinder may ${granted ? 'now' : 'not'} write to the issues of ${repository}.`,
      };
    },
  },
};
