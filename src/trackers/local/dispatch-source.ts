import type { Source } from '../../dispatch/board';
import { Halted } from '../../dispatch/tick-context';
import { Route } from '../../model/route';
import { currentBranch } from '../../system/git';
import { inSlices } from '../../system/slices';
import type { Tracker } from '../../workflow/tracker';

/** One local map, on one branch. Another branch has other tickets, or the same ones in other states. */
export function localSource(openTracker: () => Tracker, checkout: string, branch: string): Source {
  return {
    async check() {
      const present = await currentBranch(checkout);
      if (present !== branch)
        throw new Halted(`Dispatch is for the branch ${branch}, and ${present ?? 'no branch'} is checked out.`);
    },
    async read() {
      const tracker = openTracker();
      const route = await inSlices(Route.inSteps(await tracker.read()));
      return { boards: [{ tracker, route }], owner: '', unread: [] };
    },
  };
}
