import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readProposal } from '../../../src/format/packets/outcome-packets';
import { readCopies } from '../../../src/system/kept-copies';
import { LOGIN, openFakePlace } from '../../support/github/place';
import { withMap } from '../github/shop';
import { evidence, openSite, writeFiles } from './site';

describe('a worker on a GitHub map', () => {
  let site, shop, scope;

  beforeEach(async () => {
    site = await openSite();
    shop = withMap(await openFakePlace());
    Object.assign(site.env, { GH_HOST: shop.github.url, GH_ENTERPRISE_TOKEN: shop.github.addUser(LOGIN) });
    scope = { kind: 'github', host: shop.github.url, owner: 'bakery', name: 'shop', map: shop.map.number };
    assert.equal((await site.run(['grant', 'bakery/shop'])).code, 0);
  });

  afterEach(async () => {
    await site.close();
    await shop.close();
  });

  const research = () => shop.child('Rent', { labels: ['wayfinder:research'] });

  it('has its evidence kept in a comment, which its proposal cites', async () => {
    const issue = research();
    const [worker] = await site.start({ scope });
    assert.ok(!worker.prompts[0].includes(site.env.GH_ENTERPRISE_TOKEN));
    writeFiles(worker.cwd, { 'notes.md': '## Resolution\n\n```\nNot the answer.\n```', 'photo.png': Buffer.alloc(9) });
    assert.match((await site.report(worker, evidence(issue.url, { artifact_handle: 'photo.png' }))).reason, /not text/);
    const { recorded } = await site.report(worker, evidence(issue.url, { artifact_handle: 'notes.md' }));
    const { proposal, answer, status } = await shop.ticket(issue);
    assert.deepEqual([recorded, answer, status, issue.comments.length], ['proposal', '', 'CLAIMED', 3]);
    assert.match(issue.comments[1].body, /Not the answer/);
    const posted = `${issue.url}#issuecomment-${issue.comments[1].id}`;
    assert.equal(readProposal(proposal, 'evidence').artifact_handle, posted);
    const copiesOf = await readCopies(worker.cwd);
    assert.deepEqual(copiesOf(readFileSync(join(worker.cwd, 'notes.md'))), [posted], 'Clean Up knows of the copy.');
  });

  it('closes its research only under the grant, and while it is the assignee', async () => {
    const issue = research();
    const [worker] = await site.start({ scope, researchClosesItself: true });
    const report = () => site.report(worker, evidence(issue.url));
    issue.touch({ assignees: ['bob'] });
    assert.match((await report()).message, /not yet in the ticket.*assigned to bob/);
    issue.touch({ assignees: [LOGIN] });
    await site.run(['grant', 'bakery/shop', '--revoke']);
    assert.match((await report()).message, /not yet in the ticket.*has not been granted/);
    assert.equal(issue.comments.length, 1, 'Only the dispatcher’s claim is there.');
    await site.run(['grant', 'bakery/shop']);
    assert.deepEqual([(await report()).outcome, issue.state], ['TICKET_RESOLVED', 'closed']);
    assert.match(shop.map.body, /Rent is 900/);
  });

  it('has its result kept when its map cannot be read', async () => {
    const issue = research();
    const [worker] = await site.start({ scope: { ...scope, map: undefined } });
    shop.github.faults.intercept(
      ({ isGraphql, body }) => isGraphql && body.variables?.number === shop.map.number,
      () => ({ status: 422, body: { message: 'Something went wrong' } }),
    );
    const { code, recorded, message } = await site.report(worker, evidence(issue.url));
    assert.match(message, /cannot be read now.*will record it when it can/);
    assert.deepEqual([code, recorded], [0, 'kept']);
  });
});
