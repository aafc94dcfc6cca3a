/** A user who takes the guided ways out, and answers truthfully from what the daemon shows at that moment. */
import { adoptSession, howToResume, restBinding, resumeBinding } from '../../../src/dispatch/actions';
import { keyText } from '../../../src/dispatch/binding';
import { Blocked } from '../../../src/model/errors';
import { startProcess } from './process';
import { CHECKOUT } from './setting';

export async function takeWayOut(world, binding, prefersAdopting) {
  const { daemon, map } = world;
  const dispatcher = startProcess(world);
  const agents = daemon.agentsOf(keyText(binding)).filter((agent) => !agent.isGivenUp);
  const agent = agents.find((one) => daemon.visibleAgents.includes(one));
  if (agent?.state === 'archived') {
    if (binding.trouble === 'launch' && !prefersAdopting) agent.isGivenUp = true;
    else agent.state = 'idle';
  }
  const adopts = agent && !agent.isGivenUp && (prefersAdopting || binding.trouble === 'launch');
  if (!adopts && !howToResume(binding)) return;
  if (agent && (adopts || binding.trouble === 'send')) agent.toldByHand = map.keyed(keyText(binding)).question;
  try {
    await (adopts
      ? adoptSession(dispatcher, CHECKOUT, binding, agent.id)
      : resumeBinding(dispatcher, CHECKOUT, binding));
  } catch (error) {
    if (!(error instanceof Blocked)) throw error;
  }
}

export async function releaseClaim(world, ticket) {
  await restBinding(world, world.map.keyOf(ticket));
  ticket.claims = [];
}

export const isStuck = ({ phase }) => ['needs-recovery', 'paused', 'resting'].includes(phase);
