import { whyItNeedsUser } from '../../../src/dispatch/needs';
import { holdsSlot, TICKET_LABEL } from '../../../src/dispatch/runner';
import { OUTSIDE_WRITES } from './process';

export const dataOf = (prompt) => /```json\n(.*?)\n```/s.exec(prompt)[1];

export const isReminder = (prompt) => prompt.startsWith('Your turn ended');

/** After a whole tick, each binding that nothing is working on must say what it waits for. */
export function unseenWaits(bindings, { state, waiting, tickets }, { daemon }, reports = []) {
  const isWorking = ({ agentId }) => daemon.agents.some((agent) => agent.id === agentId && holdsSlot(agent));
  const isShown = (binding) =>
    binding.diagnostic !== null ||
    whyItNeedsUser(binding, tickets[binding.dispatchId], reports) !== undefined ||
    reports.some(({ dispatchId }) => dispatchId === binding.dispatchId) ||
    waiting.some(({ handle }) => handle === binding.handle);
  const isOver = ({ dispatchId }) => !['OPEN', 'CLAIMED'].includes(tickets[dispatchId]?.status);
  return bindings
    .filter((binding) => state === 'ran' && !isOver(binding) && !isWorking(binding) && !isShown(binding))
    .map(({ number, phase }) => `ticket ${number} waits unseen, ${phase}`);
}

/** Judges each write, just before it takes effect, by how the world really is and not by what the ledger says. */
export function watchWrites({ map, daemon, config }) {
  const told = new Set();

  function* workable(ticket) {
    if (ticket.isResolved || ticket.isMissing) yield 'the ticket is finished or gone';
    if (!map.isOurs(ticket)) yield 'the ticket is not claimed by the dispatcher alone';
  }
  function* launchable(ticket) {
    yield* workable(ticket);
    if (map.isBlocked(ticket)) yield 'the ticket is blocked';
  }
  function* turn(ticket, agentId, prompt) {
    // A person who starts a turn during a tick is outside the cap.
    const busy = daemon.agents.filter((agent) => holdsSlot(agent) && !agent.startedUnseen);
    if (busy.length >= config.capacity) yield 'the cap is reached';
    const news = [agentId, ticket.epoch, dataOf(prompt), isReminder(prompt)].join();
    if (told.has(news)) yield `the session already has this ${isReminder(prompt) ? 'reminder' : 'revision'}`;
    told.add(news);
  }

  const rules = {
    *claim({ id }) {
      const ticket = map.ticket(id);
      const others = ticket.claims.filter(({ owner, token }) => owner === 'rival' || token !== undefined);
      const addsOnlyToken = others.length < ticket.claims.length;
      if (ticket.isResolved || (map.isBlocked(ticket) && !addsOnlyToken)) yield 'the ticket is not on the frontier';
      if (others.some(({ isRacing }) => !isRacing)) yield 'the ticket is already claimed';
    },
    *createWorkspace({ slug }) {
      yield* launchable(map.ticket(slug.split('-').at(-1)));
      if (daemon.worktrees.some(({ asked }) => asked === slug)) yield 'the ticket already has a worktree';
    },
    *startSession({ labels, prompt }) {
      const ticket = map.keyed(labels[TICKET_LABEL]);
      yield* launchable(ticket);
      yield* turn(ticket, `agent-${daemon.agents.length + 1}`, prompt);
      if (daemon.agentsOf(labels[TICKET_LABEL]).some(({ isGivenUp }) => !isGivenUp))
        yield 'the ticket already has a session';
    },
    *send(sessionId, prompt) {
      const agent = daemon.agents.find(({ id }) => id === sessionId);
      const ticket = map.keyed(agent.labels[TICKET_LABEL]);
      yield* workable(ticket);
      yield* turn(ticket, sessionId, prompt);
      if (holdsSlot(agent) || agent.state === 'archived') yield `the session is ${agent.state}`;
    },
  };

  return (step, args) => {
    if (!OUTSIDE_WRITES.includes(step)) return [];
    return [...(config.enabled ? [] : ['dispatch is off']), ...rules[step](...args)].map((why) => `${step}: ${why}`);
  };
}
