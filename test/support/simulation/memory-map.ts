import { keyOf, keyText } from '../../../src/dispatch/binding';
import { Route } from '../../../src/model/route';

const LOCATION = '/bakery/map.md';
const LOGIN = 'ann';

/** A Source and Tracker in memory. Claims are tokens, as in files, or assignees with no compare-and-swap, as on GitHub. */
export class MemoryMap {
  location = LOCATION;
  mapHandle = 'bakery/map.md';
  roots = [];
  notes = '';

  /** `blockers` lists, for each ticket, the places of those that block it. */
  constructor(isGitHub, blockers) {
    this.isGitHub = isGitHub;
    this.tickets = blockers.map((places, at) => ({
      id: String(at + 1),
      question: 'What now?',
      blockedBy: places.map((place) => String(place + 1)),
      isResolved: false,
      isMissing: false,
      proposal: '',
      rejection: '',
      claims: [],
      /** Raised by whatever may make the same words news again. */
      epoch: 0,
    }));
  }

  ticket(id) {
    return this.tickets.find((ticket) => ticket.id === id);
  }

  keyOf(ticket) {
    return keyOf(LOCATION, this.#asRead(ticket));
  }

  keyed(text) {
    return this.tickets.find((ticket) => keyText(this.keyOf(ticket)) === text);
  }

  isBlocked({ blockedBy }) {
    return blockedBy.map((id) => this.ticket(id)).some(({ isResolved, isMissing }) => !isResolved || isMissing);
  }

  isOurs({ claims }) {
    return claims.length === 1 && claims[0].owner !== 'rival';
  }

  setResolved(ticket, isResolved) {
    ticket.isResolved = isResolved;
    this.touch(ticket);
  }

  touch(ticket) {
    for (const other of this.tickets) if (other === ticket || other.blockedBy.includes(ticket.id)) other.epoch++;
  }

  read = async () => ({
    isTrusted: true,
    permanentKey: this.isGitHub ? { repositoryId: 'shop', issueId: 'map' } : null,
    handle: 'map.md',
    title: 'Bakery',
    status: 'ACTIVE',
    destination: 'Bread by spring.',
    notes: this.notes,
    outOfScope: [],
    fog: [],
    index: [],
    tickets: this.tickets.filter(({ isMissing }) => !isMissing).map((ticket) => this.#asRead(ticket)),
    builds: [],
    foreign: [],
    problems: [],
  });

  change = (work) => work(this);
  requireWriteAccess = async () => {};

  claimForDispatch = async ({ id }, claim) => {
    const ticket = this.ticket(id);
    if (!this.isGitHub && ticket.claims.length > 0) return false;
    const assigned = ticket.claims.find(({ owner }) => owner === LOGIN);
    // One claim in three has only its assignee, as those of version 0.1 do.
    if (assigned) assigned.token = claim.token;
    else if (!this.isGitHub) ticket.claims.push(claim);
    else ticket.claims.push({ owner: LOGIN, token: ticket.epoch % 3 === 0 ? undefined : claim.token });
    ticket.epoch++;
    return ticket.claims.length === 1;
  };

  #rules = () => ({
    claimsBy: this.isGitHub ? 'assignee' : 'token',
    namesOf: ({ ticket: { id } }, prefix) => ({ number: id, slug: `${prefix}-${id}`, sessionTitle: `bakery#${id}` }),
    whyMapIsRefused: () => undefined,
    whyTicketIsRefused: () => undefined,
  });

  source = {
    scopeName: LOCATION,
    check: async () => {},
    read: async () => ({
      maps: [{ rules: this.#rules(), tracker: this, route: new Route(await this.read()) }],
      owner: LOGIN,
      unread: [],
    }),
  };

  #asRead({ id, question, blockedBy, isResolved, isRuledOut, proposal, rejection, claims }) {
    return {
      id,
      handle: id,
      title: `Ticket ${id}`,
      type: 'EVIDENCE',
      mode: 'AFK',
      status: isRuledOut ? 'OUT_OF_SCOPE' : isResolved ? 'RESOLVED' : claims.length > 0 ? 'CLAIMED' : 'OPEN',
      claim: claims[0],
      blockedBy,
      stillHolds: [],
      question,
      answer: isResolved ? 'Rye.' : '',
      details: '',
      constraints: '',
      reason: '',
      builtOn: [],
      earlierAnswers: [],
      proposal,
      rejection,
      problems: [],
      lines: {},
      isTrusted: true,
      assignees: this.isGitHub ? claims.map(({ owner }) => owner) : [],
      permanentKey: this.isGitHub ? { repositoryId: 'shop', issueId: `issue-${id}` } : null,
    };
  }
}
