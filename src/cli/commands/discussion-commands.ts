import { comment, pickAnswer } from '../../app/operations/discuss';
import { execute } from '../../app/operation';
import { findClaimed } from './claimed';
import { command, dispatch, map, ticket, type Command } from './command';
import { completionReply, perform } from './perform';

export const DISCUSSION_COMMANDS: Record<string, Command> = {
  comment: command({
    summary: 'Add a comment to a ticket’s discussion. It does not answer the ticket.',
    onlyAdds: true,
    inputs: { map, ticket, text: { about: 'The comment, in Markdown', positional: true, required: true }, dispatch },
    async run(input, call) {
      if (input.dispatch === undefined) return perform(call, input.map, comment, input);
      const { tracker, standing } = await findClaimed({ dispatch: input.dispatch }, call.services);
      return completionReply(
        await execute(tracker, standing.actor, comment, { ticket: standing.ticket, text: input.text }),
      );
    },
  }),
  'pick-answer': command({
    summary: 'Make one of a resolved ticket’s comments its answer. It needs a person at a terminal.',
    inputs: {
      map,
      ticket,
      comment: { about: 'The comment’s URL, or its id from show', positional: true, required: true },
    },
    commandLineOnly: true,
    run: (input, call) => perform(call, input.map, pickAnswer, input),
  }),
};
