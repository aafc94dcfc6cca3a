/** What teammates do with plain requests. `test:live` runs this against a real server too. */
import assert from 'node:assert/strict';
import { commentsAfterAnswer } from '../../../src/model/discussion';
import { parseIssueUrl } from '../../../src/trackers/github/address';
import { BACKENDS } from '../../support/backends';
import { claimTicket, releaseClaim } from '../../support/operations';
import { draft, withBakery } from './bakery';

const backend = BACKENDS.find(({ teammate }) => teammate !== undefined);

function webTest(title, work) {
  it(title, function () {
    return withBakery(backend, (b) => {
      const send = async (method, handle, fields = {}) => {
        const { owner, name: repo, number: issue_number } = parseIssueUrl(handle);
        const { client } = b.tracker.access;
        const request = ({ rest }) => rest.issues[method]({ owner, repo, issue_number, ...fields });
        return (await (method === 'get' ? client.read(request) : client.write(request))).data;
      };
      return work.call(this, b, send);
    });
  });
}

describe(`On the web (${backend.name})`, () => {
  webTest('a comment and a close answer a ticket, until it is reopened and answered again', async (b, send) => {
    await b.chart([draft('Oven'), draft('Menu')]);
    const { handle } = await b.ticket('Oven');
    await send('createComment', handle, { body: '## Decision\n\nGas.' });
    await send('update', handle, { state: 'closed' });
    await send('createComment', handle, { body: 'It needs a lined flue.' });
    const oven = await b.ticket('Oven');
    assert.deepEqual([oven.answer, commentsAfterAnswer(oven)[0].text], ['Gas.', 'It needs a lined flue.']);

    await send('update', handle, { state: 'open' });
    assert.equal((await b.ticket('Oven')).answer, '');
    await send('createComment', handle, { body: 'No gas main, so wood.' });
    await send('update', handle, { state: 'closed' });
    assert.equal((await b.ticket('Oven')).answer, 'No gas main, so wood.');
  });

  webTest('a ticket that is moved into a group stays on the frontier when the group is closed', async (b, send) => {
    await b.chart([draft('Oven'), draft('Batch')]);
    const [oven, batch] = [await b.ticket('Oven'), await b.ticket('Batch')];
    await send('removeLabel', batch.handle, { name: 'wayfinder:grilling' });
    const { id } = await send('get', oven.handle);
    await send('addSubIssue', batch.handle, { sub_issue_id: id, replace_parent: true });
    await send('update', batch.handle, { state: 'closed' });
    assert.deepEqual([await b.frontier(), (await b.effort()).tickets.length], [['Oven'], 1]);
  });

  webTest('a dependency or sub-issue that is removed stays removed', async (b, send) => {
    await b.chart([draft('Oven'), draft('Menu', { blockers: ['Oven'] })]);
    const [oven, menu] = [await b.ticket('Oven'), await b.ticket('Menu')];
    const { id } = await send('get', oven.handle);
    await send('removeDependencyBlockedBy', menu.handle, { issue_id: id });
    assert.deepEqual(await b.frontier(), ['Oven', 'Menu']);
    await send('removeSubIssue', b.tracker.location, { sub_issue_id: id });
    assert.deepEqual(await b.frontier(), ['Menu']);
  });

  webTest('an edit of the map that lands between our read and our write is put back', async (b, send) => {
    await b.chart();
    const { location, access } = b.tracker;
    const { body } = await send('get', location);
    const { write } = access.client;
    access.client.write = async (request) => {
      delete access.client.write;
      await send('update', location, { body: `${body}\n\nA teammate’s line.` });
      return write.call(access.client, request);
    };
    await b.editMap((text) => text.text.includes('Our line.') || text.insertBlock(0, 'Our line.'));
    assert.match((await send('get', location)).body, /Our line\..*A teammate’s line\./s);
  });

  webTest('a teammate who is assigned stays so when we release our claim', async function (b, send) {
    if (!backend.teammate) this.skip();
    await b.chart();
    const { ticket } = await claimTicket(b.tracker, b.acceptor, 'Oven');
    await send('addAssignees', ticket.handle, { assignees: [backend.teammate] });
    await releaseClaim(b.tracker, ticket);
    assert.deepEqual((await b.ticket('Oven')).assignees, [backend.teammate]);
  });
});
