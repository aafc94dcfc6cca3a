import { InputError } from '../../model/errors';
import { countOf, followUpsOn, keepOnly, storedForm } from '../../model/follow-ups';
import { hasFollowUps } from '../../model/waiting-follow-ups';
import { orReconcileRequired } from '../completion';
import { ticketNamed } from '../find-ticket';
import { applyFollowUps, checkFollowUps } from '../follow-ups';
import { refusedIf, type Operation } from '../operation';
import { settle } from '../settle';

export interface Settlement {
  ticket: string;
  /** `Ticket.followUps`, as the person read it. */
  followUps: string;
  /** Which to apply, counting from zero. The others are dropped. */
  kept: readonly number[];
}

/** For the follow-ups of a ticket that was closed with no person there to choose among them. */
export const settleFollowUps: Operation<Settlement> = {
  check(route, _, { ticket: name, followUps: seen }) {
    if (name === undefined) return undefined;
    const ticket = ticketNamed(route, name);
    const isStale = !hasFollowUps(ticket) || ticket.followUps !== (seen ?? ticket.followUps);
    return (
      refusedIf(isStale && `The follow-ups of “${ticket.title}” have changed or are gone. Look at them again.`) ?? {
        needsPerson: `Only a person can keep or drop the follow-ups of “${ticket.title}”.`,
      }
    );
  },

  async run({ writer, route }, { ticket: name, kept }) {
    const ticket = ticketNamed(route, name);
    const suggested = followUpsOn(ticket);
    const count = countOf(suggested);
    if (kept.some((at) => !Number.isInteger(at) || at < 0 || at >= count))
      throw new InputError(`The follow-ups of “${ticket.title}” are numbered from 1 to ${count}.`);
    const chosen = keepOnly(suggested, kept);
    const checked = chosen && checkFollowUps(route.effort, ticket, chosen, true);
    await writer.changeTicket(ticket, { kind: 'follow-ups', followUps: storedForm(checked, true) });
    const done = `The follow-ups of “${ticket.title}” are settled, with ${countOf(checked)} of ${count} kept`;
    return orReconcileRequired(writer, done, async () => {
      const created = await applyFollowUps(writer, ticket.handle);
      await settle(writer, []);
      return { outcome: 'MAP_READY', created };
    });
  },
};
