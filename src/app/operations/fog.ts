import { addEntries, removeFog } from '../../format/write/list-edits';
import { escapeInline } from '../../markdown/inline';
import { Blocked, required } from '../../model/errors';
import type { DraftTicket } from '../../model/plan';
import type { Route } from '../../model/route';
import { oneLine } from '../../model/words';
import { changeMapText } from '../completion';
import { checkDrafts } from '../drafts';
import { findFog } from '../find-ticket';
import { checkEntries } from '../map-entries';
import { refusedIf, type Operation } from '../operation';
import { isResuming, runPlan } from '../plans';
import { settle } from '../settle';

const needsFog = ({ effort }: Route, _: unknown, { fog }: { fog?: string }) =>
  refusedIf(fog === undefined && effort.fog.length === 0 && 'This map has no fog.');

export const addFog: Operation<{ fog: string }> = {
  needsMap: true,
  run({ writer }, { fog }) {
    checkEntries({ fog: [required('fog', fog, 'Say what is still unclear.')] });
    return changeMapText(writer, 'The fog is added.', (text) => {
      addEntries(text, 'fog', [escapeInline(fog)]);
    });
  },
};

/** Turns one patch of fog into tickets, and removes it once they all exist. */
export const graduateFog: Operation<{ fog: string; tickets: readonly DraftTicket[] }> = {
  needsMap: true,
  worksOnClosedMap: (effort) => isResuming(effort, 'graduate'),
  check: needsFog,
  async run({ writer, route: { effort } }, { fog, tickets }) {
    if (tickets.length === 0)
      throw new Blocked('Fog turns into at least one ticket. Otherwise drop it, or rule it out.');
    const created = await runPlan(writer, {
      tickets: checkDrafts(effort, tickets),
      purpose: { kind: 'graduate', fog: findFog(effort, fog).text },
    });
    await settle(writer, [], false);
    return { outcome: 'MAP_READY', message: 'The fog is now tickets.', created };
  },
};

export const ruleOutFog: Operation<{ fog: string; reason: string }> = {
  needsMap: true,
  check: needsFog,
  run({ writer, route }, { fog, reason }) {
    const entry = findFog(route.effort, fog);
    const why = escapeInline(required('reason', reason, 'Say why it is out of scope.'));
    return changeMapText(writer, 'The fog is out of scope.', (text) => {
      removeFog(text, entry);
      addEntries(text, 'outOfScope', [`${oneLine(entry.text)} — ${why}`]);
    });
  },
};

/** For fog that the map's decisions have answered already. */
export const dropFog: Operation<{ fog: string }> = {
  needsMap: true,
  check: needsFog,
  run({ writer, route }, { fog }) {
    const entry = findFog(route.effort, fog);
    return changeMapText(writer, `The fog is dropped. It said: ${entry.plain}`, (text) => {
      removeFog(text, entry);
    });
  },
};
