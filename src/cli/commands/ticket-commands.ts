/** The commands that add a ticket or change one, outside an advance. */
import { findTicket } from '../../app/find-ticket';
import { addTicket } from '../../app/operations/add-ticket';
import { editTicket } from '../../app/operations/edit-ticket';
import { reopen, ruleOut, stillHolds } from '../../app/operations/restate';
import { supersede } from '../../app/operations/supersede';
import { readDraft, readTypeAndMode } from '../../format/packets/draft-packet';
import { InputError } from '../../model/errors';
import { isKnownType } from '../../model/ticket';
import { command, map, ticket, type Command } from './command';
import { completionReply, executeAsCaller, perform } from './perform';

const blocker = { about: 'A ticket that must finish first', kind: 'list' } as const;
const question = { about: 'The one question that the new ticket answers' } as const;
const mode = { about: 'HITL needs a person, and AFK does not. Only EVIDENCE is AFK by default' } as const;

export const TICKET_COMMANDS: Record<string, Command> = {
  'add-ticket': command({
    summary: 'Add a ticket for one precise question.',
    onlyAdds: true,
    idempotent: true,
    inputs: {
      map,
      title: { about: 'Its title', required: true },
      question,
      type: { about: 'DECISION (the default), EVIDENCE, PROTOTYPE or PREREQUISITE' },
      mode,
      blocker,
    },
    run: ({ map: location, blocker: blockers, ...draft }, call) =>
      perform(call, location, addTicket, readDraft({ ...draft, blockers }, 'The ticket')),
  }),
  'edit-ticket': command({
    summary: 'Change a ticket’s title, question, type or mode.',
    idempotent: true,
    inputs: {
      map,
      ticket,
      title: { about: 'Its new title' },
      question: { about: 'The whole of its new question' },
      type: { about: 'DECISION, EVIDENCE, PROTOTYPE or PREREQUISITE' },
      mode,
    },
    run({ map: location, ticket: name, ...edits }, call) {
      if (Object.values(edits).every((value) => value === undefined))
        throw new InputError('Give a title, a question, a type or a mode.');
      return perform(call, location, editTicket, { ticket: name, ...edits, ...readTypeAndMode(edits, 'The ticket') });
    },
  }),
  'set-blockers': command({
    summary: 'Replace a ticket’s blockers. With none given, it has none.',
    idempotent: true,
    inputs: { map, ticket, blocker },
    run: (input, call) => perform(call, input.map, editTicket, { ticket: input.ticket, blockers: input.blocker ?? [] }),
  }),
  'rule-out': command({
    summary: 'Close a ticket as out of scope, and list it there.',
    idempotent: true,
    inputs: { map, ticket, reason: { about: 'Why, and on whose word', required: true } },
    run: (input, call) => perform(call, input.map, ruleOut, input),
  }),
  reopen: command({
    summary: 'Open a blocked or deferred ticket again, keeping its history. A person at a terminal can reopen any.',
    inputs: { map, ticket },
    run: (input, call) => perform(call, input.map, reopen, input),
  }),
  supersede: command({
    summary: 'Mark a ticket superseded, keeping its history, and list what rested on it.',
    inputs: {
      map,
      ticket,
      reason: { about: 'Why it no longer holds', required: true },
      successor: { about: 'The ticket that takes its place' },
      title: { about: 'The title of a new ticket to take its place' },
      question,
    },
    async run({ map: location, ticket: name, reason, successor, title, question: asked }, call) {
      if (successor !== undefined && title !== undefined)
        throw new InputError('Give a successor that exists, or the title of a new one, but not both.');
      if (asked !== undefined && title === undefined)
        throw new InputError('A question is for a new ticket, which needs a title.');
      const tracker = await call.services.openMap(location);
      const old = findTicket(await tracker.read(), name);
      const type = isKnownType(old.type) ? old.type : 'DECISION';
      const draft =
        title === undefined ? undefined : { title, question: asked ?? '', type, mode: old.mode, blockers: [] };
      const input = { ticket: old.handle, reason, successor: draft ?? successor };
      return completionReply(await executeAsCaller(call, tracker, supersede, input));
    },
  }),
  'still-holds': command({
    summary: 'Record that an answer in doubt holds, though what it was built on has changed.',
    onlyAdds: true,
    inputs: { map, ticket },
    run: (input, call) => perform(call, input.map, stillHolds, input),
  }),
};
