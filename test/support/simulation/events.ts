/** What happens around the dispatcher. Each event returns what it did, or nothing if it had no occasion. */
import { holdsSlot, TICKET_LABEL } from '../../../src/dispatch/runner';

function onTicket(suits, act) {
  return (world) => {
    const ticket = world.random.pick(world.map.tickets.filter((ticket) => suits(ticket, world.map)));
    if (ticket) act(ticket, world);
    return ticket && `ticket ${ticket.id}`;
  };
}

function onAgent(suits, act) {
  return (world) => {
    const agent = world.random.pick(world.daemon.visibleAgents.filter(suits));
    if (agent) act(agent, world);
    return agent?.id;
  };
}

const isOpen = ({ isResolved }) => !isResolved;
const isRunning = ({ state }) => state === 'running';
const isIdle = ({ state }) => state === 'idle';

export function resolveOwnTicket(agent, { map }) {
  const ticket = map.keyed(agent.labels[TICKET_LABEL]);
  if (isOpen(ticket) && map.isOurs(ticket) && !map.isBlocked(ticket)) map.setResolved(ticket, true);
}

export function releaseRival(ticket) {
  ticket.claims = ticket.claims.filter(({ owner }) => owner !== 'rival');
  ticket.epoch++;
}

const TICKET_EVENTS = {
  edit: onTicket(isOpen, (ticket, world) => (ticket.question = `Question ${world.newId()}?`)),
  editNotes: (world) => (world.map.notes = `Note ${world.newId()}`),
  reject: onTicket(isOpen, (ticket, world) => (ticket.rejection = `Too thin: ${world.newId()}`)),
  rivalClaims: onTicket(isOpen, (ticket, { map }) => {
    ticket.claims = [...(map.isGitHub ? ticket.claims : []), { owner: 'rival' }];
  }),
  rivalReleases: onTicket(({ claims }) => claims.some(({ owner }) => owner === 'rival'), releaseRival),
  claimVanishes: onTicket(
    (ticket, map) => map.isOurs(ticket),
    (ticket) => (ticket.claims = []),
  ),
  personResolves: onTicket(isOpen, (ticket, { map }) => map.setResolved(ticket, true)),
  reopen: onTicket(
    (ticket) => !isOpen(ticket),
    (ticket, { map, random }) => {
      map.setResolved(ticket, false);
      if (random.chance(0.5)) ticket.claims = [];
    },
  ),
  ticketLeaves: onTicket(isOpen, (ticket) => (ticket.isMissing = true)),
  ticketReturns: onTicket(
    ({ isMissing }) => isMissing,
    (ticket) => (ticket.isMissing = false),
  ),
  workerResolves: onAgent(isRunning, resolveOwnTicket),
};

export const SESSION_EVENTS = {
  turnEnds: onAgent(holdsSlot, (agent) => Object.assign(agent, { state: 'idle', startedUnseen: false })),
  turnFails: onAgent(isRunning, (agent) => Object.assign(agent, { state: 'failed', startedUnseen: false })),
  asksPermission: onAgent(isRunning, (agent) => (agent.state = 'waiting')),
  personWrites: onAgent(isIdle, (agent, world) => {
    Object.assign(agent, { state: 'running', startedUnseen: world.isTicking });
  }),
  archive: onAgent(isIdle, (agent) => (agent.state = 'archived')),
  daemonRestarts: ({ daemon }) => (daemon.restart(true), 'cleanly'),
  daemonCrashes: ({ daemon }) => (daemon.restart(false), 'and comes back'),
};

export const TOGGLE_EVENTS = {
  toggle({ config, random }) {
    config.enabled = random.chance(0.5);
    return config.enabled ? 'on' : 'off';
  },
};

export const ALL_EVENTS = { ...TICKET_EVENTS, ...SESSION_EVENTS, ...TOGGLE_EVENTS };
