import type { DraftTicket } from '../../model/plan';
import { oneLine } from '../../model/words';
import { settleAfter } from '../completion';
import { checkDrafts } from '../drafts';
import type { Operation } from '../operation';
import { createTickets } from '../plans';

export const addTicket: Operation<DraftTicket> = {
  needsMap: true,
  async run({ writer, route }, draft) {
    const created = await createTickets(writer, checkDrafts(route.effort, [draft]));
    return { ...(await settleAfter(writer, `“${oneLine(draft.title)}” is added`)), created };
  },
};
