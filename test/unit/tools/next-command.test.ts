import assert from 'node:assert/strict';
import { answer, bounded, done, indexed, map, open, ticket } from '../reader/samples';
import { siteTest, writeFiles } from '../worker/site';
import { PERSON } from './agent';
import { atTerminal, quoted, skipWithoutTerminal } from './terminal';

const FOLDER = '.scratch/Ann’s $shop; 1';
const settled = (more = {}) => ({
  'map.md': map({ decisions: indexed, ...more }),
  'issues/01-oven.md': done('Pick an oven'),
});
const ready = settled({ destination: bounded, out: '- Cakes' });
const stuckWith = (fog) => ({
  'map.md': map({ fog }),
  'issues/01-oven.md': ticket('Type: grilling\nStatus: deferred'),
});
const alone = (text) => ({ 'map.md': map(), 'issues/01-oven.md': text });

/** The command that is suggested, the files of a map for which it is, and what is then typed. */
const STATES = [
  ['add-ticket', { 'map.md': map() }],
  ['claim', alone(open())],
  ['claim', { ...alone(open()), 'issues/01-site.md': open('none', 'Site'), 'issues/02-mill.md': open('none', 'Mill') }],
  ['edit-ticket', alone(ticket('Type: musing\nStatus: open'))],
  ['edit-ticket', { ...ready, 'issues/02-ready.md': ticket('Status: open\nGate: readiness', '', 'Ready?') }],
  ['review', alone(ticket('Type: grilling\nStatus: claimed', '\n## Proposed resolution\n\nGas.\n'))],
  ['fix', alone(Buffer.from(open('none', 'Café'), 'latin1'))],
  ['show', alone(ticket('Type: grilling\nStatus: claimed\nClaim: Bo'))],
  ['show', alone(open('09'))],
  ['reopen', alone(ticket('Type: grilling\nStatus: deferred'))],
  ['graduate-fog', stuckWith('- Who’s "in" for $5; maybe')],
  ['graduate-fog', stuckWith('- \\-5 degrees in the store')],
  ['review', settled({ destination: '' }), ['Open.', 'Bread', '', 'A sale', '', 'none', 'me', 'y']],
  ['review', ready, ['me', 'y']],
  ['brief', { ...settled(), 'map.md': map({ decisions: indexed }).replace('\n', '\n\nStatus: closed\n') }],
  [
    'still-holds',
    {
      'issues/04-sign.md': ticket('Type: grilling\nStatus: claimed\nClaim: Bo', '', 'Sign'),
      ...settled(),
      'issues/02-mill.md': ticket('Type: grilling\nStatus: superseded', answer, 'Mill'),
      'issues/03-menu.md': ticket('Type: grilling\nStatus: resolved\nBlocked by: 02', answer, 'Menu'),
    },
  ],
];

describe('the command that assess suggests', () => {
  skipWithoutTerminal();

  STATES.forEach(([name, files, typed = ['y', 'It is cheap.']], at) => {
    siteTest(`runs as it is printed: ${name} (${at + 1})`, {}, async (site) => {
      writeFiles(`${site.checkout}/${FOLDER}`, { ...files, '../../tickets.yaml': 'tickets:\n  - title: Staff\n' });
      const { out } = await site.run(['assess', FOLDER]);
      const suggested = /^Next\n.*\n {2}wayfinder (.*)/m.exec(out)?.[1];
      assert.equal(suggested?.split(' ')[0], name, out);
      const filledIn = { TEXT: 'Bread', NAME: quoted(PERSON), TYPE: 'DECISION', PATH: 'tickets.yaml' };
      const ran = await atTerminal(
        site,
        suggested.replace(/\b(?:TEXT|NAME|TYPE|PATH)\b/g, (word) => filledIn[word]),
        ...typed,
      );
      assert.equal(ran.code, 0, `${suggested}\n${ran.out}`);
    });
  });
});
