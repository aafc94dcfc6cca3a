/** The commands that change the map itself. */
import * as vscode from 'vscode';
import { addTicket } from '../../app/operations/add-ticket';
import { editMap, setBoundaries, supersedeMap, type Boundaries } from '../../app/operations/edit-map';
import { addFog, dropFog, graduateFog } from '../../app/operations/fog';
import type { DraftTicket } from '../../model/plan';
import { plural, shorten } from '../../model/words';
import type { OnMap } from '../app';
import { inert } from '../inert';
import { confirm, offer } from '../notices';
import { perform } from '../perform';
import { Interview } from './interview';
import { askFog, askTicket, canBlock, ticketChoices } from './questions';

const DESTINATION = 'Destination: where does this effort end?';

export async function askAddTicket({ app, map }: OnMap): Promise<void> {
  await Interview.start(app, 'Add Ticket', async (ask) => {
    await perform(map, addTicket, await askTicket(ask, ticketChoices(map, canBlock)));
  });
}

export async function askAddFog({ app, map }: OnMap): Promise<void> {
  await Interview.start(app, 'Add Fog', async (ask) => {
    await perform(map, addFog, { fog: await ask.text('What is still too unclear to put as a question?') });
  });
}

export async function askGraduateFog({ app, map, target }: OnMap): Promise<void> {
  const { fog: patches } = map.assessment.effort;
  const known = patches.find(({ text }) => text === target.fog) ?? (patches.length === 1 ? patches[0] : undefined);
  await Interview.start(app, `Turn ${known ? `“${shorten(known.title, 50)}”` : 'Fog'} into Tickets`, async (ask) => {
    const fog = target.fog ?? (await askFog(ask, map, 'Which fog can now be put as questions?'));
    const tickets: DraftTicket[] = [];
    for (let next = 'another'; next === 'another';) {
      const earlier = tickets.map(({ title }) => ({ label: inert(title), description: 'new', value: title }));
      tickets.push(await askTicket(ask, [...earlier, ...ticketChoices(map, canBlock)]));
      next = await ask.pick('Does that cover the fog?', [
        { value: 'create', label: `Create ${plural(tickets.length, 'ticket')}`, description: 'and remove the fog' },
        { value: 'another', label: 'Add another ticket' },
      ]);
    }
    await perform(map, graduateFog, { fog, tickets });
  });
}

export async function askDropFog({ app, map, target }: OnMap): Promise<void> {
  await Interview.start(app, 'Drop Fog', async (ask) => {
    const fog = target.fog ?? (await askFog(ask, map, 'Which fog is already answered?'));
    const words = map.assessment.effort.fog.find(({ text }) => text === fog)?.plain ?? fog;
    await confirm('Drop this fog, as already answered?', words, 'Drop');
    await perform(map, dropFog, { fog });
  });
}

export async function askEditMap({ app, map }: OnMap): Promise<void> {
  const seen = { destination: map.assessment.effort.goal, notes: map.assessment.effort.notes };
  await Interview.start(app, 'Edit Map', async (ask) => {
    const part = await ask.pick('Change what?', [
      { value: 'destination', label: 'Destination', description: inert(shorten(seen.destination, 80)) },
      { value: 'notes', label: 'Notes', description: inert(shorten(seen.notes, 80)) },
    ]);
    // An input box would run several lines together.
    if (seen[part].includes('\n')) await vscode.commands.executeCommand('wayfinder.openSource', { map: map.location });
    else {
      const prompt = part === 'notes' ? 'Notes: what must everyone who works this map know?' : DESTINATION;
      await perform(map, editMap, {
        seen,
        [part]: await ask.text(prompt, { value: seen[part], optional: part === 'notes' }),
      });
    }
  });
}

export async function askBoundaries({ app, map }: OnMap): Promise<void> {
  const { effort, gate } = map.assessment;
  if (gate.boundaries.met) {
    offer('info', `“${effort.title}” already states its destination, scope, acceptance and what is out of scope.`);
    return;
  }
  await Interview.start(app, 'State Boundaries', async (ask) => {
    const destination = effort.destination ? undefined : await ask.text(DESTINATION);
    const given: Boundaries = {};
    if (effort.scope.length === 0) given.scope = [await ask.text('Scope: what does it cover?')];
    if (effort.acceptance.length === 0)
      given.acceptance = [await ask.text('Acceptance: how will you know that it is reached?')];
    if (!effort.outOfScopeStated) {
      const entry = await ask.text('Out of scope: what is left out on purpose?', {
        optional: true,
        placeholder: 'Leave empty to state that nothing is',
      });
      given.outOfScope = entry ? [entry] : [];
    }
    if (destination && !map.assessment.effort.destination)
      await perform(map, editMap, { destination, seen: { destination: '' } });
    await perform(map, setBoundaries, given);
  });
}

export async function askAcceptor({ app, map }: OnMap): Promise<void> {
  const value = await map.userName();
  const { acceptor: present } = map.assessment.effort;
  const prompt = `Who decides that the route is ready?${present ? ` Now it is ${present}.` : ''}`;
  await Interview.start(app, 'Set Product Acceptor', async (ask) => {
    await perform(map, setBoundaries, { acceptor: await ask.text(prompt, { value }) });
  });
}

export async function askSupersedeMap({ map }: OnMap): Promise<void> {
  await confirm(
    `Supersede “${map.assessment.effort.title}”?`,
    'The map and its tickets are kept as history, and can no longer be worked.',
    'Supersede',
  );
  await perform(map, supersedeMap, {});
}
