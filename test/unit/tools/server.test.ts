import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DECISION, EFFORT, evidence, filesUnder, PREREQUISITE, TICKETS, writeFiles } from '../worker/site';
import { acceptedBy, agentTest, ANOTHER, PERSON } from './agent';

const map = EFFORT;
const toolNames = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name).join(' ');
const PLAN = {
  name: 'Cafe',
  destination: 'Open a cafe.',
  acceptor: PERSON,
  tickets: [
    { title: 'Find the rent', question: 'What is the rent?', type: 'EVIDENCE' },
    { title: 'Choose an oven', question: 'Gas or electric?', blockers: ['Find the rent'] },
  ],
};

describe('wayfinder mcp', () => {
  agentTest('offers the agent’s operations and the instructions, and nothing of the user’s', {}, async (_, connect) => {
    const agent = await connect();
    assert.equal(
      await toolNames(agent),
      'list assess show claim resolve check_off block defer require_prototype release verify add_ticket edit_ticket ' +
        'set_blockers rule_out reopen supersede still_holds comment chart edit_map set_boundaries add_fog graduate_fog ' +
        'rule_out_fog drop_fog reconcile fix hand_off brief trace propose_spec propose_tickets',
    );
    const { tools } = await agent.client.listTools();
    assert.deepEqual(
      tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name),
      ['list', 'assess', 'show', 'brief', 'trace'],
    );
    const { inputSchema } = tools.find(({ name }) => name === 'claim');
    assert.deepEqual(inputSchema.required, ['map', 'owner']);
    assert.equal(inputSchema.properties.owner.description, 'Who is claiming it');
    const { prompts } = await agent.client.listPrompts();
    assert.equal(
      prompts.map(({ name }) => name).join(' '),
      'choose-level chart decision evidence prototype prerequisite write-spec cut-into-tickets',
    );
    const { messages } = await agent.client.getPrompt({ name: 'evidence' });
    assert.match(messages[0].content.text, /wayfinder-evidence-v1/);
    assert.match(agent.client.getInstructions(), /claim one ticket/);
  });

  agentTest(
    'says which tools take nothing away, and which can be repeated',
    { tickets: [TICKETS.task] },
    async (site, connect) => {
      const agent = await connect();
      const writing = (await agent.client.listTools()).tools.filter(({ annotations }) => !annotations.readOnlyHint);
      const namesOf = (test) => writing.filter(({ annotations }) => test(annotations)).map(({ name }) => name);
      assert.equal(
        namesOf(({ destructiveHint }) => destructiveHint === false).join(' '),
        'claim resolve block defer require_prototype verify add_ticket still_holds comment chart set_boundaries add_fog',
      );
      writeFiles(site.checkout, {
        [`${map}/issues/09-page.md`]: '# Page\n\n**What to build:** A page.\n\n- [ ] It loads\n',
      });
      const calls = {
        check_off: { map, ticket: 'Page', criterion: '1' },
        release: await agent.claim(undefined),
        add_ticket: { map, title: 'Vans', type: 'EVIDENCE' },
        edit_ticket: { map, ticket: 'Vans', question: 'How many?' },
        set_blockers: { map, ticket: 'Vans', blocker: ['01'] },
        rule_out: { map, ticket: 'Vans', reason: 'Ann says no.' },
        chart: { plan: PLAN },
        edit_map: { map, notes: 'Be quick.' },
        reconcile: { map },
      };
      assert.deepEqual(
        namesOf(({ idempotentHint }) => idempotentHint),
        Object.keys(calls),
      );
      for (const [name, input] of Object.entries(calls)) {
        await agent.does(name, input);
        const once = filesUnder(join(site.checkout, '.scratch'));
        await agent.call(name, input);
        assert.deepEqual(filesUnder(join(site.checkout, '.scratch')), once, name);
      }
    },
  );

  agentTest('takes a map from chart to a proposed decision', {}, async (_, connect) => {
    const agent = await connect();
    const { outcome, map, couldBeDispatched, created } = await agent.does('chart', { plan: PLAN });
    const [rent, oven] = created;
    assert.deepEqual([outcome, couldBeDispatched], ['MAP_READY', [rent]]);
    assert.deepEqual((await agent.does('list')).maps.map(({ title }) => title).sort(), ['Bakery', 'Cafe']);
    await agent.isRefused('claim', { map, owner: 'helper' }, /already charted a map/);

    const first = await agent.does('claim', { map, owner: 'helper', ...ANOTHER });
    const closed = await agent.does('resolve', { map, token: first.token, result: evidence(rent) });
    assert.deepEqual([closed.outcome, closed.unblocked], ['TICKET_RESOLVED', [oven]]);
    await agent.isRefused('claim', { map, owner: 'helper' }, /already worked a ticket/);

    const next = await connect();
    const { text, how_to_work } = await next.does('show', { map, ticket: 'Choose an oven' });
    for (const words of ['Open a cafe.', 'Gas or electric?', 'Rent is 900.']) assert.ok(text.includes(words), words);
    assert.match(how_to_work, /kind: decision/);
    const { token } = await next.does('claim', { map, owner: 'helper' });
    const proposed = await next.does('resolve', { map, token, result: DECISION });
    assert.deepEqual([proposed.outcome, proposed.recorded], ['BLOCKED', 'proposal']);
    assert.match(readFileSync(join(dirname(map), oven), 'utf8'), /Status: CLAIMED[^]*## Proposed resolution[^]*Gas\./i);
    const assessment = await next.does('assess', { map });
    assert.deepEqual([assessment.finished, assessment.frontier], ['1 of 2', []]);
    assert.match(assessment.proposed.join(), /Choose an oven/);
  });

  agentTest('describes every field of a result, a plan and tickets', {}, async (_, connect) => {
    const { tools } = await (await connect()).client.listTools();
    const undescribed = ({ anyOf = [], items, properties = {} }) => [
      ...Object.keys(properties).filter((key) => !properties[key].description),
      ...[...anyOf, ...(items ? [items] : []), ...Object.values(properties)].flatMap(undescribed),
    ];
    const forms = Object.entries({ resolve: 'result', chart: 'plan', graduate_fog: 'tickets' }).map(([tool, key]) => {
      const { inputSchema } = tools.find(({ name }) => name === tool);
      assert.ok(inputSchema.required.includes(key), key);
      assert.deepEqual(undescribed(inputSchema), []);
      return inputSchema.properties[key].anyOf
        .map(({ type, properties }) => properties?.kind?.enum[0] ?? type)
        .join(' ');
    });
    assert.deepEqual(forms, [
      'decision evidence prototype prerequisite build readiness deferred blocked prototype-required string',
      'object string',
      'array string',
    ]);
  });

  agentTest('names a wrong field, and takes a packet as text too', { tickets: [TICKETS.task] }, async (_, connect) => {
    const agent = await connect();
    const claim = await agent.claim('1');
    for (const [wrong, why] of [
      [{ caveat: 'Only on Mondays' }, /key “caveat”, which is none of kind, done, /],
      [{ done: ['Counted'] }, /done must be text/],
      [{ side_effects: 'Sent mail' }, /side_effects is “Sent mail”/],
      [{ kind: 'task' }, /kind is “task”/],
      [{ ticket_handle: 'issues/02.md' }, /ticket_handle/],
    ])
      await agent.isRefused('resolve', { ...claim, result: { ...PREREQUISITE, ...wrong } }, why);
    await agent.isRefused('resolve', claim, /result/);
    await agent.isRefused('chart', { plan: { ...PLAN, tickets: [{ title: 'A', after: 'B' }] } }, /Ticket 1 .* “after”/);
    const result = 'kind: prerequisite\nticket_handle: issues/01.md\ndone: Counted.\nevidence: Nine.';
    assert.equal((await agent.does('resolve', { ...claim, result })).outcome, 'TICKET_RESOLVED');

    for (const [at, tickets] of [[{ title: 'A' }], '[{"title": "B"}]', 'tickets: [C]'].entries()) {
      await agent.does('add_fog', { map, fog: `Fog ${at}` });
      await agent.isRefused(
        'graduate_fog',
        { map, fog: `Fog ${at}`, tickets: 'tickets: [D]\nfog: [E]' },
        /“fog” on line 2/,
      );
      assert.equal((await agent.does('graduate_fog', { map, fog: `Fog ${at}`, tickets })).created.length, 1);
    }
  });

  const many = Object.fromEntries(
    Array.from({ length: 32 }, (_, at) => [`${EFFORT}/issues/${at + 1}.md`, `# Bread ${at}\n\n${TICKETS.task}\n`]),
  );
  agentTest(
    'assesses briefly, and says what it leaves out',
    { files: { ...many, ...acceptedBy(PERSON) } },
    async (_, connect) => {
      const { frontier, acceptor, persistence, note } = await (await connect()).does('assess', { map });
      assert.deepEqual([frontier.length, frontier.at(-1), acceptor], [31, 'and 2 more', PERSON]);
      assert.deepEqual(persistence, { backend: 'local', healthy: true });
      assert.match(note, /contradict/);
    },
  );

  agentTest('allows one claim at a time', { tickets: Array(3).fill(TICKETS.task) }, async (site, connect) => {
    const agent = await connect();
    const claim = { map, owner: 'helper' };
    // None of these has charted or claimed anything.
    assert.notEqual((await agent.does('chart', { plan: PLAN, preview: true })).writes.length, 0);
    assert.equal(existsSync(join(site.checkout, '.scratch/cafe')), false);
    const direct = { schema: 'grill-route-v1', route: 'DIRECT_SPEC', destination: 'Bake.' };
    assert.equal((await agent.does('chart', { plan: direct })).outcome, 'DIRECT_SPEC');
    await agent.isRefused('claim', { ...claim, ticket: '9' }, /no ticket/);

    const [first, second] = await Promise.all([agent.call('claim', claim), agent.call('claim', claim)]);
    assert.equal(first.handle, 'issues/01.md');
    assert.match(second.reason, /already claimed a ticket/);
    await agent.isRefused('claim', { ...claim, user_asked_for_another: false }, /already claimed/);
    for (const renew of ['', first.token])
      await agent.isRefused('claim', { ...claim, ticket: '2', renew }, /not claimed with that token/);

    const { token } = await agent.does('claim', { ...claim, renew: first.token });
    await agent.isRefused('release', { map, ticket: '1', token: first.token }, /not claimed with that token/);
    await agent.does('release', { map, token });
    const again = await agent.does('claim', claim);
    await agent.does('block', { map, token: again.token, reason: 'The shop is locked.' });
    await agent.isRefused('claim', claim, /already worked a ticket/);
    assert.equal((await agent.does('claim', { ...claim, ...ANOTHER })).handle, 'issues/02.md');
  });
});

describe('wayfinder mcp --dispatch', () => {
  const dispatchIdOf = (worker) => /--dispatch\W+([\da-f-]{36})/.exec(worker.prompts.at(-1))[1];
  const connectAs = (worker, connect) => connect({ args: ['--dispatch', dispatchIdOf(worker)], cwd: worker.cwd });

  agentTest(
    'resolves only its ticket, in the real map',
    { tickets: [TICKETS.task, TICKETS.task] },
    async (site, connect) => {
      const [worker] = await site.start({ capacity: 1 });
      const agent = await connectAs(worker, connect);
      assert.equal(await toolNames(agent), 'show resolve block defer require_prototype comment ask');
      assert.match(agent.client.getInstructions(), /already claimed for you/);
      writeFiles(worker.cwd, { [`${EFFORT}/issues/01.md`]: '# Only the copy\n' });
      const copy = filesUnder(join(worker.cwd, EFFORT));
      const { title, status } = await agent.does('show');
      assert.deepEqual([title, status.toLowerCase()], ['Ticket 1', 'claimed']);

      for (const more of [{ ticket: '2' }, { map }, { token: 'x' }, { dispatch: 'x' }])
        await agent.isRefused('resolve', { result: PREREQUISITE, ...more }, /Unrecognized key/);
      await agent.isRefused('claim', { map, owner: 'helper' }, /not found/);
      assert.equal((await agent.does('resolve', { result: PREREQUISITE })).outcome, 'TICKET_RESOLVED');
      assert.match(site.read('issues/01.md'), /Status: resolved/);
      assert.match(site.read('issues/02.md'), /Status: open/);
      assert.deepEqual(filesUnder(join(worker.cwd, EFFORT)), copy);
      assert.match((await agent.does('resolve', { result: PREREQUISITE })).message, /has that result already/);
    },
  );

  agentTest('leaves its research for another to verify', { tickets: [TICKETS.research] }, async (site, connect) => {
    const [worker] = await site.start();
    const [agent, other] = await Promise.all([connectAs(worker, connect), connect()]);
    const result = evidence('issues/01.md');
    await agent.isRefused('resolve', { result: evidence('issues/02.md') }, /not for issues\/01\.md/);
    assert.equal((await agent.does('resolve', { result })).recorded, 'proposal');

    // The dispatcher’s token is in the ticket for anyone to read.
    const token = /^Claim: .* (\S+)$/m.exec(site.read('issues/01.md'))[1];
    await other.isRefused('resolve', { map, token, result }, /dispatcher’s/);
    await other.isRefused('release', { map, token }, /dispatcher’s/);
    await other.isRefused('claim', { map, owner: 'helper', renew: token }, /dispatcher’s/);
    await other.isRefused('resolve', { dispatch: token, result }, /Unrecognized key/);
    const [, author] = /Proposed by (.*)\. It is not/.exec(site.read('issues/01.md'));
    await other.isRefused('verify', { map, ticket: '1', owner: author }, /other than its author/);

    assert.equal((await other.does('verify', { map, ticket: '1', owner: 'checker' })).outcome, 'TICKET_RESOLVED');
    assert.match(site.read('issues/01.md'), /Status: resolved[^]*checker/);
  });

  agentTest('says so when the ledger has no such worker', { tickets: [TICKETS.task] }, async (_, connect) => {
    const agent = await connect({ args: ['--dispatch', 'gone'] });
    await agent.isRefused('resolve', { result: PREREQUISITE }, /no dispatch gone/);
  });
});
