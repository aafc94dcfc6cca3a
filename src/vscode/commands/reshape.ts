import type { DraftTicket } from '../../model/plan';
import { plural, shorten } from '../../model/words';
import * as workflow from '../../workflow/reshape';
import type { App } from '../app';
import { inert } from '../inert';
import { confirm, offer } from '../notices';
import { chooseChangeableMap, chooseMap, type Target } from '../target';
import { Interview } from './interview';
import { askFog, askTicket, canBlock, ticketChoices } from './questions';

export async function addTicket(app: App, target: Target): Promise<void> {
  const map = await chooseChangeableMap(app.maps, target);
  await Interview.hold(app, 'Add Ticket', async (ask) => {
    await workflow.addTicket(map.tracker, await askTicket(ask, ticketChoices(map, canBlock)));
    await map.refresh();
  });
}

export async function addFog(app: App, target: Target): Promise<void> {
  const map = await chooseChangeableMap(app.maps, target);
  await Interview.hold(app, 'Add Fog', async (ask) => {
    await workflow.addFog(map.tracker, await ask.text('What is still too unclear to put as a question?'));
    await map.refresh();
  });
}

export async function graduateFog(app: App, target: Target): Promise<void> {
  const map = await chooseChangeableMap(app.maps, target);
  const { fog: patches } = map.assessment.effort;
  const known = patches.find(({ text }) => text === target.fog) ?? (patches.length === 1 ? patches[0] : undefined);
  await Interview.hold(app, `Turn ${known ? `“${shorten(known.title, 50)}”` : 'Fog'} into Tickets`, async (ask) => {
    const fog = target.fog ?? (await askFog(ask, map));
    const drafts: DraftTicket[] = [];
    for (let next = 'another'; next === 'another';) {
      const earlier = drafts.map(({ title }) => ({ label: inert(title), description: 'new', value: title }));
      drafts.push(await askTicket(ask, [...earlier, ...ticketChoices(map, canBlock)]));
      next = await ask.pick('Does that cover the fog?', [
        { value: 'create', label: `Create ${plural(drafts.length, 'ticket')}`, description: 'and remove the fog' },
        { value: 'another', label: 'Add another ticket' },
      ]);
    }
    await workflow.graduateFog(map.tracker, fog, drafts);
    await map.refresh();
  });
}

export async function setBoundaries(app: App, target: Target): Promise<void> {
  const map = await chooseChangeableMap(app.maps, target);
  const { effort, gate } = map.assessment;
  if (gate[0].met) {
    offer('info', `“${effort.title}” already states its destination, scope, acceptance and what is out of scope.`);
    return;
  }
  await Interview.hold(app, 'State Boundaries', async (ask) => {
    const given: workflow.Boundaries = {};
    if (!effort.destination) given.destination = await ask.text('Destination: where does this effort end?');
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
    await workflow.stateBoundaries(map.tracker, given);
    await map.refresh();
  });
}

export async function setAcceptor(app: App, target: Target): Promise<void> {
  const map = await chooseChangeableMap(app.maps, target);
  const value = await map.userName();
  const { acceptor: present } = map.assessment.effort;
  const prompt = `Who decides that the route is ready?${present ? ` Now it is ${present}.` : ''}`;
  await Interview.hold(app, 'Set Product Acceptor', async (ask) => {
    await workflow.stateBoundaries(map.tracker, { acceptor: await ask.text(prompt, { value }) });
    await map.refresh();
  });
}

export async function supersedeMap(app: App, target: Target): Promise<void> {
  const map = await chooseMap(app.maps, target);
  await confirm(
    `Supersede “${map.assessment.effort.title}”?`,
    'The map and its tickets are kept as history, and can no longer be worked.',
    'Supersede',
  );
  await workflow.supersedeMap(map.tracker);
  await map.refresh();
}
