import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Ledger } from '../../../src/dispatch/ledger';
import { ledgerFile } from '../../../src/dispatch/ledger-file';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { LOGIN, openFakePlace } from '../../support/github/place';
import { startFakePaseo } from '../../support/paseo/fake-paseo';
import { fill, press, ticketPage } from '../../support/ticket-steps';

const ticket = (title, type, blockers = 'none') =>
  `# ${title}\n\nType: ${type}\nStatus: open\nBlocked by: ${blockers}\n\n## Question\n\nWhat?\n`;
const FILES = {
  '.scratch/bakery/map.md': '# Bakery\n\n## Destination\n\nOpen.\n',
  '.scratch/bakery/issues/01-prices.md': ticket('Oven prices', 'research'),
  '.scratch/bakery/issues/02-rents.md': ticket('Shop rents', 'research'),
  '.scratch/bakery/issues/03-power.md': ticket('Power supply', 'research', '01'),
  '.scratch/bakery/issues/04-name.md': ticket('Name the shop', 'grilling'),
};
const FINDING = `schema: wayfinder-evidence-v1
ticket_handle: '01'
finding: Gas costs half.
confidence: Confirmed
primary_source_handles: [quotes.md]
durable_context_handles: [docs/ovens.md]
freshness_checked_at: 2026-05-03
`;

describe('dispatch', () => {
  let paseo;
  let editor;
  beforeEach(async () => (paseo = await startFakePaseo({ password: 'open-sesame' })));
  afterEach(() => paseo.close());

  const toggle = (state) => editor.statusBar.getByText(`Dispatch: ${state}`);
  const started = (...titles) =>
    eventually(() =>
      assert.deepEqual(
        paseo.agents.map(({ title }) => title),
        titles,
      ),
    );
  const promptCounts = () => paseo.agents.map(({ prompts }) => prompts.length);
  const sessions = () => editor.sideBar.getByRole('tree', { name: 'Sessions' });
  const session = (label) => sessions().getByRole('treeitem', { name: label });
  const open = (options) =>
    openEditor({
      viewport: { width: 1280, height: 1100 },
      env: { HOME: mkdtempSync(join(tmpdir(), 'wayfinder-home-')) },
      ...options,
      settings: { 'wayfinder.dispatch.runner': 'paseo', ...options.settings },
    });

  async function setUp(firstQuestions = async () => {}) {
    await toggle('off').click();
    await firstQuestions();
    await editor.answerInput('address of the Paseo daemon', paseo.url);
    await editor.answerInput('password of the Paseo daemon', 'open-sesame');
    await editor.pick('mock');
    await editor.quickInput.getByPlaceholder('Which model?').press('Enter');
    await editor.pick('Unattended tickets only');
    await editor.pick('No, I verify it');
    await editor.pick('Use Wayfinder’s built-in instructions');
    await editor.dialog.getByText('would start now').waitFor();
  }

  it('starts sessions, starts a dependent when its blocker closes, and keeps its bindings over a reload', async function () {
    this.timeout(400_000);
    editor = await open({ folder: scratchRepository(FILES) });
    await editor.openView();
    await setUp();
    await editor.dialog.getByText('Nothing stops a separate clone').waitFor();
    await editor.screenshot('dispatch-preview');
    assert.deepEqual(paseo.workspaces, []);
    await editor.clickDialogButton('Turn On');
    await started('bakery#01', 'bakery#02');
    await toggle('running 2 of 2').waitFor();
    await session(/^Name the shop, It needs a person/).waitFor();
    assert.deepEqual(await editor.childrenOf('Not started'), ['Name the shop']);
    await session('Waiting their turn, 1').waitFor();

    const [first] = paseo.agents;
    mkdirSync(join(first.cwd, 'docs'));
    writeFileSync(join(first.cwd, 'quotes.md'), 'Three quotes.\n');
    writeFileSync(join(first.cwd, 'docs/ovens.md'), '# Ovens\n');
    writeFileSync(join(first.cwd, 'RESULT.yaml'), FINDING);
    execFileSync('sh', ['-c', /^\S.* resolve --dispatch .*$/m.exec(first.prompts[0])[0]], { cwd: first.cwd });
    paseo.finishTurn(first);
    await toggle('1 needs you').waitFor();
    await eventually(async () => assert.deepEqual(await editor.childrenOf('Needs you'), ['Oven prices']));
    await editor.clickRow('Oven prices');
    const page = await ticketPage(editor, 'Oven prices');
    await fill(page, { 'I have inspected the sources': true });
    await editor.screenshot('dispatch-proposal');
    await press(page, 'Accept');
    await page.getByText('must be brought into the checkout first').waitFor();
    await editor.clickContextMenu('Oven prices', 'Bring into Checkout');
    await editor.quickInput.getByPlaceholder('Which files').press('Enter');
    await editor.page.getByRole('tab', { name: /checkout ↔ worktree/ }).waitFor();
    await editor.clickNotificationButton('Bring docs/ovens.md', 'Bring In');
    await eventually(() => assert.equal(readFileSync(join(editor.folder, 'docs/ovens.md'), 'utf8'), '# Ovens\n'));
    await editor.clickRow('Oven prices');
    await press(await ticketPage(editor, 'Oven prices'), 'Resolve');
    await started('bakery#01', 'bakery#02', 'bakery#03');
    assert.match(paseo.agents[2].prompts[0], /Gas costs half/);

    await editor.reload();
    await toggle('running 2 of 2').waitFor();
    await editor.openView();
    // The first tick after a reload redraws the view, which can swallow a click.
    await eventually(async () => {
      await editor.setExpanded(session(/^Power supply, session running/), true);
      await session(`Session, ${paseo.agents[2].id}`).waitFor({ timeout: 3000 });
    });
    paseo.askPermission(paseo.agents[1], 'Search the web');
    await eventually(async () => assert.deepEqual(await editor.childrenOf('Needs you'), ['Shop rents']));
    await editor.screenshot('dispatch-sessions');

    await toggle('1 needs you').click();
    await editor.pick(/Turn Dispatch Off/);
    await toggle('off').waitFor();
    assert.deepEqual(
      paseo.agents.map(({ prompts, archivedAt }) => [prompts.length, archivedAt]),
      [
        [1, null],
        [1, null],
        [1, null],
      ],
    );
    await editor.close();
  });

  it('shows a session’s state in its ticket, and opens it in Paseo', async () => {
    editor = await open({ folder: scratchRepository(FILES) });
    await editor.openView();
    await setUp();
    await editor.clickDialogButton('Turn On');
    await started('bakery#01', 'bakery#02');
    await toggle('running 2 of 2').waitFor();
    await session(/^Shop rents, session running/).waitFor();
    await editor.clickRow('Shop rents');
    const working = await ticketPage(editor, 'Shop rents');
    await working.getByText('Its agent works in Paseo: session running').waitFor();
    await editor.screenshot('dispatch-in-paseo');
    const browser = await editor.page.context().newCDPSession(editor.page);
    const opened = [];
    browser.on('Page.frameRequestedNavigation', ({ url }) => opened.push(url));
    await browser.send('Page.enable');
    await press(working, 'Open in Paseo');
    await eventually(() =>
      assert.ok(opened.some((url) => url.startsWith('paseo://') && url.endsWith(paseo.agents[1].id))),
    );
  });

  it('guides the user out of a leftover branch and a damaged ledger, and rests after a release', async function () {
    this.timeout(400_000);
    editor = await open({ folder: scratchRepository(FILES), theme: 'light' });
    await editor.openView();
    await setUp();
    const git = (...args) => execFileSync('git', args, { cwd: editor.folder });
    git('branch', 'wayfinder-bakery-01');
    await editor.clickDialogButton('Turn On');
    await started('bakery#02');
    await session(/^Oven prices, needs recovery/).click();
    await editor.quickInput.getByText('Forget Binding').waitFor();
    await editor.screenshot('dispatch-recovery');
    git('branch', '--move', 'wayfinder-bakery-01', 'earlier-work');
    await editor.pick('Resume');
    await started('bakery#02', 'bakery#01');

    for (const agent of paseo.agents) paseo.finishTurn(agent);
    await eventually(() => assert.deepEqual(promptCounts(), [2, 2]));
    for (const agent of paseo.agents) paseo.finishTurn(agent);
    await toggle('2 need you').waitFor();
    await session(/^Shop rents, ended with no result/).waitFor();
    await editor.clickContextMenu('Name the shop', 'Start Session');
    await started('bakery#02', 'bakery#01', 'bakery#04');
    await session(/^Name the shop, session running/).waitFor();
    await editor.clickContextMenu('Shop rents', 'Release Claim');
    await editor.clickDialogButton('Release');
    await session(/^Shop rents, resting/).waitFor();

    await editor.runCommand('Wayfinder: Install Command');
    const link = /at (\S+?wayfinder)\./.exec(await editor.notification('The wayfinder command is').innerText())[1];
    assert.match(execFileSync(link, ['dispatch', '--help'], { encoding: 'utf8' }), /--dry-run/);

    writeFileSync(join(editor.globalStorage, 'bindings.sqlite'), 'not a database');
    await toggle('error').waitFor();
    await session(/is damaged/).click();
    await editor.pick('Restore the ledger’s previous copy');
    await editor.clickDialogButton('Restore');
    await toggle('off').waitFor();
    await session(/^Name the shop, needs recovery/).waitFor();
    assert.equal(paseo.agents.length, 3);
    await editor.close();
  });

  it('sees a closing while it is off, and logs a bad configuration but no password', async function () {
    this.timeout(300_000);
    editor = await open({ folder: scratchRepository(FILES) });
    await editor.openView();
    await setUp();
    await editor.clickDialogButton('Turn On');
    await started('bakery#01', 'bakery#02');
    await toggle('running 2 of 2').click();
    await toggle('off').waitFor();
    for (const agent of paseo.agents) paseo.finishTurn(agent);
    await session(/^Oven prices, last seen: session running/).waitFor();
    await editor.row('Oven prices').getByText('last seen: session running').waitFor();
    await editor.screenshot('dispatch-off');
    const rents = '.scratch/bakery/issues/02-rents.md';
    writeFileSync(join(editor.folder, rents), FILES[rents].replace('open', 'resolved'));
    const ledger = new Ledger(ledgerFile(editor.globalStorage));
    await eventually(async () => assert.equal((await ledger.bindings())[1].revision, 'closing'));
    writeFileSync(join(editor.folder, rents), FILES[rents]);
    await toggle('off').click();
    await eventually(() => assert.deepEqual(promptCounts(), [2, 2]));
    assert.match(paseo.agents[1].prompts[1], /reopened/i);
    paseo.finishTurn(paseo.agents[0]);
    await session(/^Oven prices, ended with no result/).waitFor();

    const configuration = join(editor.globalStorage, 'dispatch.json');
    writeFileSync(configuration, readFileSync(configuration, 'utf8').replace('"capacity"', '"capasity"'));
    await toggle('error').waitFor();
    const textUnder = (folder) =>
      readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
        .join('\n');
    const logs = join(editor.globalStorage, '../../../logs');
    await eventually(() => assert.ok(textUnder(logs).includes('capasity: there is no such setting')));
    const kept = textUnder(logs) + textUnder(editor.globalStorage) + JSON.stringify(paseo.requests);
    assert.equal(kept.includes('open-sesame'), false);
    await editor.close();
  });

  it('assigns a GitHub ticket after the grant, and holds an outsider’s text for approval', async function () {
    this.timeout(400_000);
    const place = await openFakePlace();
    const { shop, github } = place;
    github.addUser('outsider');
    const map = shop.addIssue({ title: 'Bakery', body: '## Destination\n\nOpen.', labels: ['wayfinder:map'] });
    const research = (title, more) => shop.addIssue({ title, labels: ['wayfinder:research'], parent: map, ...more });
    const [prices, rents] = [research('Oven prices'), research('Shop rents', { author: 'outsider' })];
    const folder = scratchRepository({ 'README.md': '# Shop\n' });
    execFileSync('git', ['remote', 'add', 'origin', `${shop.url}.git`], { cwd: folder });
    editor = await open({ folder, settings: { 'wayfinder.github.host': github.url } });
    await editor.openView();
    await editor.runCommand('Wayfinder: Set GitHub Token');
    await editor.answerInput('Token for', github.addUser(LOGIN));
    await setUpOnGitHub();
    await editor.clickDialogButton('Turn On');
    const titleOf = ({ url }) => new URL(url).pathname.slice(1).replace('/issues/', '#');
    await started(titleOf(prices));
    await session(/^Shop rents, It was written or last edited by someone without write access/).click();
    await editor.clickNotificationButton('May a worker be given', 'Approve');
    await started(titleOf(prices), titleOf(rents));
    await eventually(async () =>
      assert.deepEqual(await editor.childrenOf('In progress'), ['Oven prices', 'Shop rents']),
    );
    await editor.close();
    await place.close();
  });

  async function setUpOnGitHub() {
    const answered = setUp(async () => {
      await editor.clickDialogButton('Allow');
      await editor.pick('This map’s tickets');
    });
    await editor.dialog.getByText('Workers could not post their results').waitFor({ timeout: 90_000 });
    await editor.clickDialogButton('Continue Anyway');
    await answered;
  }
});
