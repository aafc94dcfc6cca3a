import { z } from 'zod';
import { fullPath } from '../../dispatch/config';
import type { DispatchRules, SourceProvider } from '../../dispatch/source';
import { Halted } from '../../dispatch/tick-context';
import { Route } from '../../model/route';
import { currentBranch } from '../../system/git';
import { sessionTitle, slugFor } from './dispatch-names';
import { LocalTracker } from './local-tracker';
import type { WriteGuard } from './write-file';

/** One map, on one branch. Another branch has other tickets, or the same ones in other states. */
const scopeSchema = z.object({ kind: z.literal('local'), map: fullPath, branch: z.string().min(1) });
export type LocalScope = z.infer<typeof scopeSchema>;

const rules: DispatchRules = {
  claimsBy: 'token',
  canBeRewound: true,
  namesOf: (located, prefix) => ({
    number: located.ticket.id,
    slug: slugFor(prefix, located),
    sessionTitle: sessionTitle(located),
  }),
  whyMapIsRefused: () => undefined,
  whyTicketIsRefused: () => undefined,
};

export function localSources(guard?: WriteGuard): SourceProvider<LocalScope> {
  return {
    kind: 'local',
    fields: scopeSchema.shape,
    whyNoRemoteWorkers: 'A daemon on another machine can only work GitHub maps.',
    open({ map, branch }, checkout) {
      let tracker: LocalTracker | undefined;
      return {
        scopeName: map,
        mapFile: map,
        async check() {
          const present = await currentBranch(checkout);
          if (present !== branch)
            throw new Halted(`Dispatch is for the branch ${branch}, and ${present ?? 'no branch'} is checked out.`);
        },
        async read() {
          tracker ??= new LocalTracker(map, guard);
          return { maps: [{ rules, tracker, route: new Route(await tracker.read()) }], owner: '', unread: [] };
        },
      };
    },
  };
}
