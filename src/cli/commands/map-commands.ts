/** The commands that make a map, and change the map itself. */
import { chart, prepareChart } from '../../app/operations/chart';
import { editMap, setBoundaries } from '../../app/operations/edit-map';
import { fix, fixable } from '../../app/operations/fix';
import { addFog, dropFog, graduateFog, ruleOutFog } from '../../app/operations/fog';
import { handOff } from '../../app/operations/hand-off';
import { previewReconcile, reconcile } from '../../app/operations/reconcile';
import { HANDOFF_OUTCOMES } from '../../model/effort';
import { Blocked, InputError, required } from '../../model/errors';
import { isTraceCode } from '../../model/problem';
import { Route } from '../../model/route';
import { plural } from '../../model/words';
import { command, map, ticket, type Command } from './command';
import { callerOf, completionReply, executeAsCaller, perform } from './perform';
import { oneOf } from '../../format/packets/draft-packet';
import { readChartInput, readTickets } from './plan-input';

const fog = { about: 'The fog entry’s words', positional: true, required: true } as const;
const DRAFTS = 'each with title, question, type (DECISION, EVIDENCE, PROTOTYPE or PREREQUISITE) and blockers (titles)';

export const MAP_COMMANDS: Record<string, Command> = {
  chart: command({
    summary: 'Create a map. It claims nothing.',
    onlyAdds: true,
    idempotent: true,
    inputs: {
      plan: {
        about: `A grill-route-v1 packet, or a plan with name, destination, acceptor (their git user.name, or GitHub login) and notes; the lists scope, acceptance, fog and outOfScope; decisions that the user has already made, each with its exact value; and tickets, ${DRAFTS}`,
        kind: 'document',
        required: true,
      },
      home: {
        about:
          'Where to keep it: .hermes/wayfinder, .scratch, or a GitHub repository’s URL. By default, where the project’s tracker document says, or like its other maps',
      },
      preview: { about: 'Show what would be written, and write nothing', kind: 'flag' },
    },
    step: 'chart',
    async run(input, { services, progress }) {
      const reading = readChartInput(input.plan);
      if ('outcome' in reading) return completionReply(reading);
      const home = await services.openHome(input.home);
      const newMap = await prepareChart(home, reading.input);
      if (input.preview) {
        const writes = await home.preview(newMap);
        const lines = writes.flatMap(({ where, warning, text }) => [
          `── ${where}`,
          ...(warning ? [warning] : []),
          text,
        ]);
        return { json: { writes }, text: () => lines.join('\n') };
      }
      const { tracker, ...completion } = await chart(home, newMap, progress);
      const research = new Route(await tracker.read()).frontier
        .filter(({ type, mode }) => type === 'EVIDENCE' && mode === 'AFK')
        .map(({ handle }) => handle);
      return completionReply(completion, {
        map: tracker.location,
        ...(research.length > 0 && { couldBeDispatched: research }),
      });
    },
  }),
  'edit-map': command({
    summary: 'Replace the map’s destination or its notes.',
    idempotent: true,
    inputs: {
      map,
      destination: { about: 'Where the effort ends. Its scope and acceptance stay as they are' },
      notes: { about: 'The whole of the new notes' },
    },
    run({ map: location, destination, notes }, call) {
      if (destination === undefined && notes === undefined) throw new InputError('Give a destination or notes.');
      return perform(call, location, editMap, { destination, notes });
    },
  }),
  'set-boundaries': command({
    summary: 'Add to what the map says about its scope, acceptance and out of scope, or name its acceptor.',
    onlyAdds: true,
    inputs: {
      map,
      scope: { about: 'Something that the user has put in scope', kind: 'list' },
      acceptance: { about: 'How they will know that the destination is reached', kind: 'list' },
      'out-of-scope': { about: 'Something that they have ruled out, or “none”', kind: 'list' },
      acceptor: { about: 'Who approves the route, where the map names nobody: their git user.name, or GitHub login' },
    },
    run(input, call) {
      const [scope, acceptance, outOfScope] = [input.scope, input.acceptance, input['out-of-scope']].map((entries) =>
        entries?.length ? entries.map((entry) => required('entry', entry, 'A boundary cannot be empty.')) : undefined,
      );
      const acceptor = input.acceptor?.trim();
      if (!scope && !acceptance && !outOfScope && !acceptor)
        throw new InputError('Give a scope, an acceptance, what is out of scope, or the acceptor.');
      return perform(call, input.map, setBoundaries, { scope, acceptance, outOfScope, acceptor });
    },
  }),
  'add-fog': command({
    summary: 'Note something in scope that is too unclear to be a ticket.',
    onlyAdds: true,
    inputs: { map, fog },
    run: (input, call) => perform(call, input.map, addFog, input),
  }),
  'graduate-fog': command({
    summary: 'Turn a fog entry into tickets, and remove it.',
    inputs: { map, fog, tickets: { about: `A list called tickets, ${DRAFTS}`, kind: 'document', required: true } },
    run: (input, call) => perform(call, input.map, graduateFog, { ...input, tickets: readTickets(input.tickets) }),
  }),
  'rule-out-fog': command({
    summary: 'Move a fog entry to Out of scope.',
    inputs: { map, fog, reason: { about: 'Why, and on whose word', required: true } },
    run: (input, call) => perform(call, input.map, ruleOutFog, input),
  }),
  'drop-fog': command({
    summary: 'Remove a fog entry that is already answered.',
    inputs: { map, fog },
    run: (input, call) => perform(call, input.map, dropFog, input),
  }),
  reconcile: command({
    summary: 'Finish what was interrupted, and bring the map into line with its tickets.',
    idempotent: true,
    inputs: { map, 'dry-run': { about: 'Say what would change, and write nothing', kind: 'flag' } },
    async run(input, call) {
      if (!input['dry-run']) return perform(call, input.map, reconcile, { progress: call.progress });
      return completionReply(previewReconcile(await (await call.services.openMap(input.map)).read()));
    },
  }),
  fix: command({
    summary: 'Apply the quick fix of each finding with this code.',
    inputs: {
      map,
      code: { about: 'The finding’s code, as assess or trace gives it', positional: true, required: true },
      ticket: { ...ticket, about: 'Only the findings about this ticket', required: false },
      into: { about: 'For a decision that is not built, the build ticket that is to carry it' },
      'still-right': { about: 'For a stale citation, record that its text is right as it stands', kind: 'flag' },
      'dry-run': { about: 'For a finding of trace, show what would be added, and write nothing', kind: 'flag' },
    },
    async run(input, call) {
      if (isTraceCode(input.code)) return (await import('./tracing')).fixGaps(input, call);
      if (input.into !== undefined || input['still-right'] || input['dry-run'])
        throw new InputError('--into, --still-right and --dry-run are only for the findings of trace.');
      const tracker = await call.services.openMap(input.map);
      const caller = await callerOf(call, tracker);
      const changes: string[] = [];
      // A fix can move lines, so the findings are looked for anew each time.
      const isDone = () => input.code === 'duplicate-id' && input.ticket !== undefined && changes.length > 0;
      const next = async () =>
        isDone() ? undefined : fixable(await tracker.read(), caller, input.code, input.ticket)[0];
      for (let finding = await next(); finding; finding = await next()) {
        const fixed = await executeAsCaller(call, tracker, fix, { finding }).catch((error: unknown) => {
          if (changes.length === 0 || !(error instanceof Blocked)) throw error;
          throw new Blocked(`${changes.join(' ')} The rest are left. ${error.message}`);
        });
        changes.push(fixed.message);
      }
      if (changes.length === 0) throw new Blocked(`The map has no ${input.code} finding with a quick fix.`);
      const message = `${plural(changes.length, 'finding is', 'findings are')} fixed.`;
      return completionReply({ outcome: 'MAP_READY', message, changes });
    },
  }),
  'hand-off': command({
    summary: 'Save the handoff packet. It starts nothing.',
    inputs: { map, outcome: { about: 'READY_FOR_SPEC (the default), DESTINATION_COMPLETE_WITHOUT_SPEC or BLOCKED' } },
    async run({ map: location, outcome = 'READY_FOR_SPEC' }, call) {
      const input = { outcome: oneOf(HANDOFF_OUTCOMES, outcome, 'The outcome') };
      const { packet, handle, ...done } = await executeAsCaller(
        call,
        await call.services.openMap(location),
        handOff,
        input,
      );
      return {
        json: completionReply(done, { handle, packet }).json,
        text: () => `${completionReply(done, { handle }).text()}\n\n${packet.trimEnd()}`,
        failed: done.outcome === 'RECONCILE_REQUIRED',
      };
    },
  }),
};
