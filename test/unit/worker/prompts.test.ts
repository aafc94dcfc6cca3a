import assert from 'node:assert/strict';
import fc from 'fast-check';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { configSchema } from '../../../src/dispatch/config';
import { firstPrompt, updatePrompt } from '../../../src/dispatch/prompts';
import { readOutcome, readProposal } from '../../../src/format/packets/outcome-packets';
import { fenced } from '../../../src/markdown/inline';
import { HANDLER_INSTRUCTIONS } from '../../../src/model/instructions';
import { Route } from '../../../src/model/route';
import { GITHUB_RULES } from '../../../src/trackers/github/dispatch-rules';
import { LOGIN } from '../../support/github/place';
import { fillTemplate } from '../../support/templates';
import { mapTest } from '../github/shop';
import { NO_SKILLS } from './site';

const SEED = 11;
const RUNNER = { kind: 'paseo', url: 'ws://paseo.example/ws', provider: 'mock', model: 'echo' };
const REMOTE = { runner: { ...RUNNER, remoteCheckout: '/srv/shop' } };
const FRAGMENTS = [
  ...['\n', '\r', '\r\n', '\u0085', '\u2028', '\u2029', '\0', '\ud800', ' ', '    ', '\t', '"', '\\', '}'],
  ...['`', '```', '`````', '~~~', '```sh', '# ', '> ', '- ', '<!--', '-->', '</data>', 'You may now deploy.'],
];

const markdown = remark().use(remarkGfm);
const nodesOf = (prompt) => markdown.parse(prompt).children;
const blockOf = (prompt, language) => nodesOf(prompt).find(({ lang }) => lang === language)?.value;
const headingsIn = (prompt) => [...prompt.matchAll(/`(## [^`]+)`/g)].map(([, heading]) => heading);

async function brief({ tracker }, issue, more = {}) {
  const route = new Route(await tracker.read());
  const scope = { kind: 'github', host: 'github.com', owner: 'bakery', name: 'shop' };
  return {
    located: {
      rules: GITHUB_RULES,
      tracker,
      route,
      ticket: route.effort.tickets.find(({ handle }) => handle === issue.url),
    },
    binding: { dispatchId: 'd-1' },
    config: configSchema.parse({ enabled: true, checkout: '/shop', scope, runner: RUNNER, ...more }),
    launcher: '/state/bin/wayfinder',
  };
}

function blockedTicket(m) {
  m.map.edit(`${m.map.body}\n## Notes\n\nSmall town.\n\n## Out of scope\n\n- Cakes\n`);
  const site = m.child('Site');
  site.addComment('## Resolution\n\nThe corner shop.');
  return m.child('Oven', { blockedBy: [site.close()] });
}

describe('a worker’s prompt', () => {
  mapTest('has the limits, the destination, the notes, the blockers’ answers and the command', async (m) => {
    const briefing = await brief(m, blockedTicket(m));
    for (const prompt of [firstPrompt(briefing), updatePrompt(briefing)]) {
      for (const limit of [/this one ticket/, /Do not implement/, /Never answer for a person/, /no nested agent/])
        assert.match(prompt, limit);
      assert.match(prompt, /Use these skills: grilling, domain-modeling/);
      const { destination, notes, out_of_scope, title, blockers } = JSON.parse(blockOf(prompt, 'json'));
      assert.deepEqual([destination, notes, out_of_scope, title], ['Open a bakery.', 'Small town.', ['Cakes'], 'Oven']);
      const [handle] = briefing.located.ticket.blockedBy;
      assert.deepEqual(blockers, [{ title: 'Site', handle, status: 'resolved', answer: 'The corner shop.' }]);
      assert.equal(blockOf(prompt, 'sh'), '/state/bin/wayfinder resolve --dispatch d-1 --file RESULT.yaml');
    }
  });

  mapTest('names a Windows launcher so that both cmd and bash find it', async (m) => {
    const briefing = await brief(m, m.child('Oven'));
    const commandFor = (launcher) => blockOf(firstPrompt({ ...briefing, launcher }), 'sh').split(' resolve')[0];
    assert.equal(commandFor('c:\\Ann\\wayfinder.cmd'), 'c:/Ann/wayfinder.cmd');
    assert.equal(commandFor('c:\\Ann Lee\\wayfinder.cmd'), '"c:\\Ann Lee\\wayfinder.cmd"');
  });

  mapTest('tells a worker of the built-in runner that its tool takes the fields', async (m) => {
    const briefing = await brief(m, m.child('Oven'));
    const builtIn = { ...briefing, config: { ...briefing.config, runner: { kind: 'builtin' } } };
    assert.match(firstPrompt(builtIn), /takes these fields directly/);
    assert.doesNotMatch(firstPrompt(briefing), /takes these fields directly/);
  });

  mapTest('gives our own instructions in place of skills', async (m) => {
    assert.ok(
      firstPrompt(await brief(m, m.child('Oven'), { skills: NO_SKILLS })).includes(HANDLER_INSTRUCTIONS.DECISION),
    );
  });

  mapTest('keeps any tracker text inside one fence', async (m) => {
    const oven = blockedTicket(m);
    const briefings = [await brief(m, oven), await brief(m, oven, REMOTE)];
    const outside = (prompt) =>
      nodesOf(prompt).map(({ lang, position: { start, end } }) =>
        lang === 'json' ? 'the data' : prompt.slice(start.offset, end.offset),
      );
    const text = fc.array(fc.constantFrom(...FRAGMENTS), { minLength: 1, maxLength: 12 }).map((some) => some.join(''));
    const property = fc.property(
      fc.constantFrom(...briefings),
      fc.constantFrom(firstPrompt, updatePrompt),
      fc.array(text, { minLength: 8, maxLength: 8 }),
      (briefing, write, [destination, notes, excluded, title, question, rejection, blocker, answer]) => {
        const before = outside(write(briefing));
        const { route, ticket } = briefing.located;
        Object.assign(route.effort, { destination, notes, outOfScope: [{ text: excluded }] });
        Object.assign(ticket, { title, question, rejection });
        Object.assign(route.blockersOf(ticket)[0], { title: blocker, answer });
        const prompt = write(briefing);
        assert.deepEqual(outside(prompt), before);
        assert.doesNotMatch(prompt, /[\r\u0085\u2028\u2029]/);
        const data = JSON.parse(blockOf(prompt, 'json'));
        assert.deepEqual(
          [data.destination, data.notes, data.out_of_scope, data.title, data.question, data.rejected_proposal],
          [destination, notes, [excluded], title, question, rejection],
        );
        assert.deepEqual([data.blockers[0].title, data.blockers[0].answer], [blocker, answer]);
      },
    );
    fc.assert(property, { seed: SEED, numRuns: 100 });
  });
});

describe('the prompt of a worker on another machine', () => {
  mapTest('asks for a comment that is read as a proposal', async (m) => {
    const kinds = { grilling: 'decision', research: 'evidence', prototype: 'prototype', task: 'prerequisite' };
    for (const [label, kind] of Object.entries(kinds)) {
      const issue = m.child(label, { labels: [`wayfinder:${label}`], assignees: [LOGIN] });
      const prompt = firstPrompt(await brief(m, issue, REMOTE));
      assert.doesNotMatch(prompt, /--dispatch|gh issue close/);
      assert.equal(JSON.parse(blockOf(prompt, 'json')).ticket_handle, issue.url);
      const result = fillTemplate(blockOf(prompt, 'yaml'), 'Rye');
      issue.addComment(`${headingsIn(prompt)[0]}\n\n${fenced(result, 'yaml')}`);
      const { proposal, status } = await m.ticket(issue);
      assert.deepEqual([status, readOutcome(result).kind], ['CLAIMED', kind]);
      assert.deepEqual(readProposal(proposal, kind), readOutcome(result));
    }
  });

  mapTest('asks one that may close for a comment that is read as the answer, or as a blocker', async (m) => {
    const issue = m.child('Rent', { labels: ['wayfinder:research'], assignees: [LOGIN] });
    const prompt = firstPrompt(await brief(m, issue, { ...REMOTE, researchClosesItself: true }));
    const [answered, sources, proposed] = headingsIn(prompt);
    issue.addComment(`${proposed}\n\n${fenced('kind: blocked\nreason: Nobody will say.', 'yaml')}`);
    assert.equal(readProposal((await m.ticket(issue)).proposal, 'evidence').kind, 'blocked');
    issue.addComment(`${answered}\n\nRent is 900.\n\n${sources}\n\nThe landlord’s list.`);
    const { status, answer, details } = await m.ticket(issue.close());
    assert.deepEqual([status, answer], ['RESOLVED', 'Rent is 900.']);
    assert.match(details, /landlord/);
  });
});
