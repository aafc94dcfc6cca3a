import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { LOGIN, openFakePlace } from '../../support/github/place';
import { ticketPage } from '../../support/ticket-steps';
import { ROUTE_FILES, walkWholeRoute } from '../../support/whole-route';
import { addBuild, addSpec } from '../../unit/github/specs';

describe('a map on GitHub', () => {
  let place;
  let editor;
  beforeEach(async () => (place = await openFakePlace()));
  afterEach(() => place.close());

  const writes = () => place.github.requests.filter(({ isWrite }) => isWrite);
  const listed = (parent, label) =>
    eventually(async () => assert.ok((await editor.childrenOf(parent)).includes(label)));
  const described = (label, pattern) =>
    eventually(async () => assert.match((await editor.rows()).find((row) => row.label === label).description, pattern));

  /** The fake is an Enterprise host, which is the only one that these windows ever have a token for. */
  async function openSignedOut(remotes = { origin: place.shop }) {
    const folder = scratchRepository(ROUTE_FILES);
    for (const [name, { url }] of Object.entries(remotes))
      execFileSync('git', ['remote', 'add', name, `${url}.git`], { cwd: folder });
    editor = await openEditor({ folder, settings: { 'wayfinder.github.host': place.github.url } });
    await editor.openView();
    await editor.sideBar.getByText('To see the maps in this repository').waitFor();
  }

  async function setToken() {
    const token = place.github.addUser(LOGIN);
    await editor.answerInput(`Token for ${new URL(place.github.url).host}`, token);
    return token;
  }

  it('is read with a token, is written only with the grant, and stays on show offline', async function () {
    this.timeout(300_000);
    const { shop, github } = place;
    const map = shop.addIssue({ title: 'Bakery', labels: ['wayfinder:map'] });
    const ticket = (title, more) => shop.addIssue({ title, labels: ['wayfinder:grilling'], parent: map, ...more });
    const oven = ticket('Pick an oven', { closed: 'completed' });
    oven.addComment('## Resolution\n\nGas, since it costs half as much to run.');
    map.edit(`## Destination\n\nOpen a shop.\n\n## Decisions so far\n\n- [Pick an oven](${oven.url}) — Gas\n`);
    const hours = ticket('Choose the hours', { assignees: [LOGIN] });
    const menu = ticket('Write the menu', { body: `What is on it?\n\n## Blocked by\n\n- #${hours.number}` });
    ticket('Name the shop', { labels: ['wayfinder:grilling', 'afk'] });
    const stray = ticket('Find a flour supplier', { parent: undefined });
    shop.addIssue({
      title: 'Old kiosk',
      body: '## Destination\n\nA kiosk.',
      labels: ['wayfinder:map'],
      closed: 'completed',
    });

    await openSignedOut();
    assert.deepEqual(github.requests, []);
    await editor.runCommand('Wayfinder: Set GitHub Token');
    const token = await setToken();
    await listed('Needs you', 'Choose the hours');
    await editor.expand('Decided');
    await described('Pick an oven', /^Gas, since it costs half as much to run\.$/);
    assert.match(await editor.tooltipOf('Pick an oven'), /costs half as much/);
    await editor.expand('Tickets with no map');
    await editor.runCommand('View: Toggle Problems');
    await editor.page.getByText('its afk label is ignored').first().click();
    await editor.page.getByRole('tab', { name: /^Name the shop\.md/ }).waitFor();
    await editor.screenshot('github-reading');

    const addStray = async (button) => {
      await editor.clickInlineAction('Find a flour supplier', 'Add to Map');
      await editor.pick('Bakery');
      await editor.clickDialogButton(button);
    };
    await addStray('Cancel');
    await editor.notification('You have not allowed Wayfinder to write to bakery/shop').waitFor();
    assert.deepEqual(writes(), []);
    await addStray('Allow');
    await listed('Frontier', 'Find a flour supplier');
    assert.equal(stray.parent, map);

    await editor.clickContextMenu('Write the menu', 'Turn into Native Dependencies');
    await eventually(() => assert.deepEqual(menu.blockedBy, [hours]));
    await editor.clickInlineAction('Choose the hours', 'Continue Here');
    await ticketPage(editor, 'Choose the hours');
    await listed('In progress', 'Choose the hours');

    await editor.runCommand('Wayfinder: Revoke GitHub Access');
    await editor.pick('bakery/shop');
    await editor.statusBar.getByText('no longer writes').waitFor();
    const sent = writes().length;
    await editor.clickInlineAction('Name the shop', 'Advance');
    await editor.clickDialogButton('Cancel');

    await editor.runCommand('Wayfinder: Open Closed Map');
    await editor.pick('Old kiosk');
    await described('Old kiosk', /closed$/);
    // Revealing the map moves the focus, which would close the menu.
    await editor.row('Old kiosk').and(editor.page.locator('.focused.selected')).waitFor();
    await editor.clickContextMenu('Old kiosk', 'Remove from List');
    await editor.row('Old kiosk').waitFor({ state: 'detached' });

    const goOnline = github.faults.goOffline();
    await editor.reload();
    await described('Bakery', /offline, read (just now|\d+ minutes? ago)/);
    await listed('Frontier', 'Name the shop');
    await editor.screenshot('github-offline');
    goOnline();
    github.revoke(token);
    await editor.clickRow('Try Again');
    await editor.clickRow('Sign In');
    await setToken();
    await described('Bakery', /^1 of 5 · GitHub$/);
    assert.equal(writes().length, sent);
    await editor.close();
  });

  it('is found through a fork or by its URL, and waits out a rate limit', async () => {
    const { shop, github } = place;
    const addMap = (repository, title) =>
      repository.addIssue({ title, body: '## Destination\n\nOpen a shop.', labels: ['wayfinder:map'] });
    addMap(shop, 'Bakery');
    const millers = github.addRepository('miller/mill');
    const mill = addMap(millers, 'Mill');
    millers.addIssue({ title: 'Grind the rye', labels: ['wayfinder:task'], parent: mill });
    await openSignedOut({ origin: github.addRepository('ann/shop'), upstream: shop });
    await editor.runCommand('Wayfinder: Sign In to GitHub');
    await setToken();
    await editor.clickNotificationButton('ann/shop or bakery/shop', 'upstream');
    await described('Bakery', /GitHub$/);

    await editor.runCommand('Wayfinder: Open Map by URL');
    await editor.answerInput('The URL of the map', mill.url);
    await listed('Mill', 'You cannot write to this repository, so the map is read-only.');
    assert.deepEqual(await editor.menuOf('Grind the rye'), ['Open Ticket', 'Open Source']);
    assert.deepEqual(await editor.menuOf('Mill'), [
      'Show Map',
      'Assess',
      'Open Source',
      'Show Brief',
      'Show Trace',
      'Copy as Mermaid',
      'Hide Map',
      'Remove from List',
    ]);

    github.faults.rateLimit('graphql', 600);
    const sent = github.requests.length;
    await editor.runCommand('Wayfinder: Refresh');
    await described('Mill', /read (just now|\d+ minutes? ago)$/);
    await editor.row(/^Paused until \d/).waitFor();
    assert.equal(github.requests.length, sent + 1);
    await editor.screenshot('github-limited');
    await editor.close();
  });

  it('lists a spec with no map, until it has one', async () => {
    const spec = addSpec(place);
    addBuild(place, 'List the loaves', { names: spec });
    await openSignedOut();
    await editor.runCommand('Wayfinder: Set GitHub Token');
    await setToken();
    await described('Ordering', /GitHub$/);
    await editor.screenshot('github-spec');

    const fields = { title: 'Bakery', body: '## Destination\n\nOpen a shop.', labels: ['wayfinder:map'] };
    place.shop.addIssue({ ...fields, closed: 'completed' }).addSubIssue(spec);
    await editor.runCommand('Wayfinder: Refresh');
    await eventually(async () => {
      const maps = (await editor.rows()).filter(({ description }) => /GitHub/.test(description ?? ''));
      assert.deepEqual(
        maps.map(({ label }) => label),
        ['Bakery'],
      );
    });
    await editor.screenshot('github-spec-of-map');
    await editor.close();
  });

  it('says what happened after an outage in mid-claim, a reassignment, a closing and lost access', async function () {
    this.timeout(300_000);
    const { shop, github } = place;
    const map = shop.addIssue({ title: 'Bakery', body: '## Destination\n\nOpen a shop.', labels: ['wayfinder:map'] });
    const oven = shop.addIssue({ title: 'Pick an oven', labels: ['wayfinder:grilling'], parent: map });
    const refresh = () => editor.runCommand('Wayfinder: Refresh');
    await openSignedOut();
    await editor.runCommand('Wayfinder: Set GitHub Token');
    await setToken();
    await listed('Frontier', 'Pick an oven');

    let goOnline;
    github.faults.intercept(
      ({ isWrite }) => isWrite && !goOnline,
      (_request, proceed) => proceed().finally(() => (goOnline = github.faults.goOffline())),
    );
    await editor.clickInlineAction('Pick an oven', 'Advance');
    await editor.clickDialogButton('Allow');
    await editor.notification('that claim is yours').waitFor();
    await editor.screenshot('github-claim-outage');
    goOnline();
    await refresh();
    await listed('In progress', 'Pick an oven');
    await editor.runCommand('Wayfinder: Advance');
    const page = await ticketPage(editor, 'Pick an oven');
    await page.getByText('Claimed by you').waitFor();
    assert.deepEqual([oven.assignees, oven.comments.length], [[LOGIN], 1]);

    oven.touch({ assignees: ['bob'] });
    map.close();
    await refresh();
    await described('Bakery', /closed$/);
    await editor.row(/^Closed on GitHub, with 1 ticket still open/).waitFor();
    await page.getByText('Claimed by bob').waitFor();
    await editor.screenshot('github-closed-by-teammate');

    map.reopen();
    await refresh();
    await described('Bakery', /GitHub$/);
    shop.isPrivate = true;
    delete shop.permissions[LOGIN];
    await refresh();
    await described('Bakery', /read (just now|\d+ minutes? ago)$/);
    await listed('Bakery', 'Set GitHub Token');
    await editor.screenshot('github-unseen');

    shop.permissions[LOGIN] = 'admin';
    map.delete();
    await refresh();
    await editor.row('Bakery').waitFor({ state: 'detached' });
    await editor.close();
  });

  it('goes from no map, through every kind of ticket, to a handoff packet and a closed issue', async function () {
    this.timeout(600_000);
    await openSignedOut();
    await editor.runCommand('Wayfinder: Set GitHub Token');
    await setToken();
    const readEffort = () => place.trackerOf(place.shop.titled('Bakery')).read();
    const chartOptions = { home: 'GitHub issues of bakery/shop', grant: true };
    await walkWholeRoute(editor, { readEffort, chartOptions, name: 'github' });
    assert.equal((await readEffort()).acceptor, LOGIN);
    await editor.screenshot('github-handed-off');
    await editor.webview().getByRole('button', { name: 'Close Map' }).click();
    await eventually(() => assert.equal(place.shop.titled('Bakery').state, 'closed'));
    await editor.close();
  });
});
