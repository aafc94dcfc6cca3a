/** One map with a ticket in every state, and for each command a case of it. */
import { addTicket } from '../../../src/app/operations/add-ticket';
import { tickCriterion } from '../../../src/app/operations/build';
import { claim, release } from '../../../src/app/operations/claim';
import { conclude } from '../../../src/app/operations/conclude';
import { decide } from '../../../src/app/operations/decide';
import { comment, pickAnswer } from '../../../src/app/operations/discuss';
import { editMap, setBoundaries } from '../../../src/app/operations/edit-map';
import { editTicket } from '../../../src/app/operations/edit-ticket';
import { fix } from '../../../src/app/operations/fix';
import { addFog, dropFog, graduateFog, ruleOutFog } from '../../../src/app/operations/fog';
import { handOff } from '../../../src/app/operations/hand-off';
import { reconcile } from '../../../src/app/operations/reconcile';
import { reopen, ruleOut, stillHolds } from '../../../src/app/operations/restate';
import { accept } from '../../../src/app/operations/review';
import { exempt } from '../../../src/app/operations/trace';
import { supersede } from '../../../src/app/operations/supersede';
import { assess } from '../../../src/model/assessment';
import { outcomeSchema } from '../../../src/model/outcome';
import { answer, done, map, open, ticket } from '../reader/samples';
import { EFFORT, evidence, PREREQUISITE, TICKETS, writeFiles } from '../worker/site';
import { draft } from '../workflow/bakery';
import { PERSON } from './agent';

const FOG = 'How many staff';

/** Returns the tokens of the claims on Permit and Counter. */
export async function writeBakery(site) {
  const tickets = {
    '01-oven': `${done('Oven')}\n## Comments\n\n- 2026-05-03: Wood, after all.\n`,
    '02-site': open('none', 'Site'),
    '03-rent': ticket(TICKETS.research, '', 'Rent'),
    '04-permit': ticket(TICKETS.task, '', 'Permit'),
    '05-hours': ticket('Type: grilling\nStatus: blocked', '', 'Hours'),
    '06-counter': open('none', 'Counter'),
    '07-wages': ticket(TICKETS.research, '', 'Wages'),
    '08-mill': ticket('Type: grilling\nStatus: superseded', answer, 'Mill'),
    '09-menu': ticket('Type: grilling\nStatus: resolved\nBlocked by: 08', answer, 'Menu'),
    '11-name': ticket('Status: open', '', 'Name'),
    '12-page': '# Page\n\n**What to build:** A page.\n\n- [ ] It loads\n',
    '10-sign': ticket('Type: task\nStatus: claimed\nClaim: Bo', '', 'Sign'),
  };
  const files = Object.entries(tickets).map(([name, text]) => [`${EFFORT}/issues/${name}.md`, text]);
  writeFiles(site.checkout, { [`${EFFORT}/map.md`]: map({ fog: `- ${FOG}` }), ...Object.fromEntries(files) });
  const take = async (name) => (await site.run(['claim', EFFORT, name, '--owner', 'helper', '--json'])).token;
  const [permit, counter, wages] = [await take('Permit'), await take('Counter'), await take('Wages')];
  const input = JSON.stringify(evidence('issues/07-wages.md', { parent_verification: 'pending' }));
  await site.run(['resolve', EFFORT, '--token', wages, '--propose'], { input });
  // The line for Oven is taken out again, so that there is something to reconcile and to fix.
  writeFiles(site.checkout, { [`${EFFORT}/map.md`]: site.read('map.md').replace(/^- \[Oven\].*\n/m, '') });
  return { permit, counter };
}

const same = (operation, input, more = {}) => ({ input, editor: () => [operation, input], ...more });
const outcomeOf = (ticket, token, outcome) => () => [
  conclude,
  { ticket, by: { token }, outcome: outcomeSchema.parse(outcome) },
];
const acceptWages = ({ tickets }) => [
  accept,
  { ticket: 'Wages', proposal: tickets.find(({ title }) => title === 'Wages').proposal, inspected: true },
];

/**
 * `input` is the command's, and `editor` gives the operation and input that the editor performs for the same wish.
 * `asks` means that an agent needs the person's agreement, and `personOnly` that it is refused with those words.
 * `trait` puts the entry in the row's menu, and `key` puts it in the palette.
 */
export const cases = ({ permit, counter }) => ({
  claim: [same(claim, { ticket: 'Site', owner: PERSON }, { trait: 'frontier', key: 'canClaim' })],
  resolve: [{ input: { token: permit, result: PREREQUISITE }, editor: outcomeOf('Permit', permit, PREREQUISITE) }],
  'check-off': [
    {
      input: { ticket: 'Page', criterion: '1' },
      editor: () => [tickCriterion, { ticket: 'Page', text: 'It loads', isDone: true }],
    },
  ],
  block: [
    {
      input: { token: permit, reason: 'The office is shut.' },
      editor: outcomeOf('Permit', permit, { kind: 'blocked', reason: 'The office is shut.' }),
    },
  ],
  defer: [
    {
      input: { token: permit, reason: 'After spring.' },
      editor: outcomeOf('Permit', permit, { kind: 'deferred', reason: 'After spring.' }),
    },
  ],
  'require-prototype': [
    {
      input: { token: counter, question: 'How high?', branch: 'UI' },
      editor: outcomeOf('Counter', counter, { kind: 'prototype-required', question: 'How high?', branch: 'UI' }),
    },
  ],
  release: [
    {
      input: { ticket: 'Permit', token: permit },
      editor: () => [release, { ticket: 'Permit', claim: { token: permit } }],
      trait: 'claimed',
    },
    {
      input: { ticket: 'Sign' },
      editor: () => [release, { ticket: 'Sign', claim: { owner: 'Bo' } }],
      personOnly: /Only a person can release/,
      trait: 'claimed',
      key: 'hasClaim',
    },
  ],
  verify: [{ input: { ticket: 'Wages', owner: PERSON }, editor: acceptWages }],
  review: [{ input: { ticket: 'Wages' }, typed: ['y'], editor: acceptWages, personOnly: /Only a person can review/ }],
  decide: [
    same(
      decide,
      { ticket: 'Site', value: 'The corner.', why: 'It’s busy.' },
      { personOnly: /Only a person can decide/ },
    ),
  ],
  exempt: [same(exempt, { decision: 'Oven', from: 'tickets' }, { personOnly: /Only a person can say/ })],
  'add-ticket': [
    {
      input: { title: 'Flour', type: 'EVIDENCE', blocker: ['Site'] },
      editor: () => [addTicket, draft('Flour', { type: 'EVIDENCE', blockers: ['Site'] })],
      key: 'canChangeMap',
    },
  ],
  'edit-ticket': [
    same(
      editTicket,
      { ticket: 'Site', title: 'Place', question: 'Where?' },
      { trait: 'editable', key: 'canEditTicket' },
    ),
    same(editTicket, { ticket: 'Site', type: 'PREREQUISITE', mode: 'AFK' }, { asks: /closed with no person/ }),
    same(editTicket, { ticket: 'Name', type: 'EVIDENCE' }, { asks: /closed with no person/ }),
    same(editTicket, { ticket: 'Oven', question: 'Gas or wood?' }, { asks: /change what “Oven” asks/ }),
  ],
  'set-blockers': [
    {
      input: { ticket: 'Site', blocker: ['Rent'] },
      editor: () => [editTicket, { ticket: 'Site', blockers: ['Rent'] }],
    },
  ],
  'rule-out': [
    same(ruleOut, { ticket: 'Rent', reason: 'We own it.' }, { trait: 'excludable', key: 'canRuleOut' }),
    same(ruleOut, { ticket: 'Site', reason: 'We own it.' }, { asks: /rule “Site” out of scope/ }),
  ],
  reopen: [
    same(reopen, { ticket: 'Hours' }, { trait: 'reopenable', key: 'canReopen' }),
    same(reopen, { ticket: 'Oven' }, { personOnly: /have a person reopen it/, trait: 'reopenable' }),
  ],
  supersede: [
    same(supersede, { ticket: 'Oven', reason: 'No gas.', successor: 'Site' }, { key: 'canSupersede' }),
    same(supersede, { ticket: 'Site', reason: 'We stay.' }, { asks: /supersede “Site”/, trait: 'supersedable' }),
  ],
  'still-holds': [same(stillHolds, { ticket: 'Menu' }, { asks: /“Menu”/, trait: 'inDoubt', key: 'hasDoubt' })],
  comment: [same(comment, { ticket: 'Site', text: 'The corner is let.' })],
  'pick-answer': [same(pickAnswer, { ticket: 'Oven', comment: '1' }, { personOnly: /Only a person can pick/ })],
  'edit-map': [same(editMap, { destination: 'Two bakeries.', notes: 'A big town.' })],
  'set-boundaries': [same(setBoundaries, { scope: ['Bread'], acceptor: PERSON }, { key: 'lacksBoundaries' })],
  'add-fog': [same(addFog, { fog: 'Whether to deliver' })],
  'graduate-fog': [
    {
      input: { fog: FOG, tickets: { tickets: [{ title: 'Bakers' }] } },
      editor: () => [graduateFog, { fog: FOG, tickets: [draft('Bakers')] }],
    },
  ],
  'rule-out-fog': [same(ruleOutFog, { fog: FOG, reason: 'Next year.' })],
  'drop-fog': [same(dropFog, { fog: FOG }, { key: 'hasFog' })],
  reconcile: [same(reconcile, {})],
  fix: [
    {
      input: { code: 'resolved-not-indexed', ticket: 'Oven' },
      editor: (effort) => [
        fix,
        { finding: assess(effort, Date.now()).findings.find(({ code }) => code === 'resolved-not-indexed') },
      ],
    },
  ],
  'hand-off': [same(handOff, { outcome: 'BLOCKED' })],
});
