import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setUpdated } from '../../../src/format/write/map-edits';
import { assess } from '../../../src/model/assessment';
import { chartInputSchema } from '../../../src/model/chart-input';
import { routeDigest } from '../../../src/model/digest';
import { Blocked } from '../../../src/model/errors';
import { outcomeSchema } from '../../../src/model/outcome';
import { draftTicketSchema } from '../../../src/model/chart-input';
import { claimTicket, concludeTicket } from '../../support/operations';
import { chart, prepareChart } from '../../../src/app/operations/chart';
import { findTicket } from '../../../src/app/find-ticket';
import { BACKENDS } from '../../support/backends';

export const AGENT = { kind: 'agent', name: 'helper' };
export const WORKER = { kind: 'worker', name: 'runner' };
export const READINESS = 'Is the route ready to hand off?';
export const LONG_AGO = '2001-01-01T00:00:00Z';
export const TITLES = { decision: 'Oven', evidence: 'Rent', prototype: 'Counter', prerequisite: 'Permit' };

export const draft = (title, more = {}) => draftTicketSchema.parse({ title, ...more });
export const draftOf = (kind, more = {}) => draft(TITLES[kind], { type: kind.toUpperCase(), ...more });
export const titles = (tickets) => tickets.map(({ title }) => title);

/** Declares the same tests for every backend. Each `test` is given a bakery of its own. */
export function onEveryBackend(name, declare) {
  for (const backend of BACKENDS) {
    describe(`${name} (${backend.name})`, () => {
      declare((title, work) => it(title, () => withBakery(backend, work)), backend);
    });
  }
}

export async function withBakery(backend, work) {
  const bakery = new Bakery(backend.acceptor);
  bakery.place = await backend.open((where) => bakery.beforeWrite(where));
  try {
    return await work(bakery);
  } finally {
    await bakery.place.close();
  }
}

/** One map, about opening a bakery, worked as a user would. Tickets are named by title. */
class Bakery {
  writes = [];
  fails = () => false;

  constructor(acceptor) {
    this.acceptor = acceptor;
    this.person = { kind: 'person', name: acceptor };
  }

  beforeWrite(where) {
    this.writes.push(where);
    if (this.fails(this.writes.length, where)) throw new Error('The disk is full.');
  }

  /** Counts writes afresh, from one. */
  failWhen(fails) {
    this.writes = [];
    this.fails = fails;
  }

  /** The workflow refuses, says why, and writes nothing. */
  async refuses(work, why, field) {
    const before = this.writes.length;
    await assert.rejects(work, (error) => {
      assert.ok(error instanceof Blocked, error.stack);
      assert.match(error.message, why);
      if (field) assert.ok(error.fields[field], `Nothing is said about ${field}: ${error.message}`);
      return true;
    });
    assert.equal(this.writes.length, before);
  }

  file(name, text = 'Some text.\n') {
    const path = join(this.place.home.checkout, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return name;
  }

  prepare(input = {}) {
    const usual = { name: 'Bakery', destination: 'Open a bakery.', scope: ['Bread'], acceptance: ['A loaf is sold'] };
    const whole = { ...usual, acceptor: this.acceptor, outOfScope: ['Cakes'], ...input };
    return prepareChart(this.place.home, chartInputSchema.parse(whole));
  }

  async chart(tickets = [draft('Oven')], input = {}) {
    const completion = await chart(this.place.home, await this.prepare({ tickets, ...input }));
    this.tracker = completion.tracker;
    return completion;
  }

  async assess() {
    return assess(await (await this.place.reopen('Bakery')).read(), Date.now());
  }

  async effort() {
    return (await this.assess()).effort;
  }

  async ticket(title) {
    return findTicket(await this.effort(), title);
  }

  async frontier() {
    return titles((await this.assess()).route.frontier);
  }

  editMap(edit) {
    return this.tracker.change((writer) => writer.editMap(edit));
  }

  /** A change made behind the workflow's back. */
  change(title, ...changes) {
    return this.tracker.change(async (writer) =>
      writer.changeTicket(findTicket(await writer.read(), title), ...changes),
    );
  }

  async mapText() {
    let seen;
    await this.editMap((text) => (seen = text.text));
    return seen;
  }

  backdate() {
    return this.editMap((text) => setUpdated(text, LONG_AGO));
  }

  /** An outcome that meets its gate, unless `changes` spoil it. */
  async outcome(title, kind, changes = {}) {
    const effort = await this.effort();
    const owner = this.acceptor;
    const ticket_handle = findTicket(effort, title).handle;
    const usual = {
      decision: () => ({ value: 'A deck oven.', owner, rationale: 'The crust is better.' }),
      evidence: () => ({
        ticket_handle,
        finding: 'Rent is 900 a month.',
        confidence: 'Confirmed',
        primary_source_handles: [this.file('notes/lease.md')],
        freshness_checked_at: '2026-05-03',
        parent_verification: 'passed',
      }),
      prototype: () => ({
        ticket_handle,
        branch: 'UI',
        artifact_handle: this.file('mock/counter.html'),
        run_command_or_url: 'open mock/counter.html',
        smoke_verification: 'passed',
        human_owner: owner,
        human_reaction: 'The queue is easy to follow.',
        accepted_decision: 'One long counter.',
      }),
      prerequisite: () => ({ done: 'The permit is granted.', evidence: 'It is number 4471.' }),
      readiness: () => ({ owner, route: routeDigest(effort) }),
      deferred: () => ({ reason: 'Not before spring.', owner }),
      blocked: () => ({ reason: 'The landlord is away.' }),
      'prototype-required': () => ({ question: 'Does the oven fit?', branch: 'UI' }),
    };
    return outcomeSchema.parse({ kind, ...usual[kind](), ...changes });
  }

  /** Claims a ticket, and gives a function that ends the advance. */
  async begin(title, actor = this.person) {
    const { ticket, token } = await claimTicket(this.tracker, actor.name, title);
    const request = { handle: ticket.handle, actor, by: { token }, seen: ticket };
    return async (kind, changes = {}, more = {}) =>
      concludeTicket(this.tracker, { ...request, ...more }, await this.outcome(title, kind, changes));
  }

  async advance(title, kind = 'decision', changes = {}, actor = this.person) {
    return (await this.begin(title, actor))(kind, changes);
  }

  /** A map whose exit gate is open. */
  async approved() {
    await this.chart();
    await this.advance('Oven');
    await this.advance(READINESS, 'readiness');
  }
}
