import assert from 'node:assert/strict';
import { startFakeGitHub } from '../../support/github';

describe('the fake GitHub', () => {
  let github, shop, map, oven, as;
  const where = { owner: 'bakery', repo: 'shop' };

  beforeEach(async () => {
    const { Octokit } = await import('@octokit/rest');
    const log = { debug() {}, info() {}, warn() {}, error() {} };
    github = await startFakeGitHub();
    as = (login) => new Octokit({ auth: github.addUser(login), baseUrl: `${github.url}/api/v3`, log });
    shop = github.addRepository('bakery/shop', { permissions: { ann: 'admin' } });
    map = shop.addIssue({ title: 'Bakery' });
    oven = shop.addIssue({ title: 'Oven' });
  });
  afterEach(() => github.close());

  it('answers every route in its published shape', async () => {
    const { issues, repos } = as('ann').rest;
    const at = { ...where, issue_number: 3 };
    await issues.createLabel({ ...where, name: 'a:b', color: 'ffffff' });
    await issues.getLabel({ ...where, name: 'a:b' });
    await issues.create({ ...where, title: 'Site', labels: ['a:b'], parent_issue_id: map.id });
    await issues.addSubIssue({ ...where, issue_number: 1, sub_issue_id: oven.id });
    await issues.removeSubIssue({ ...where, issue_number: 1, sub_issue_id: oven.id });
    await issues.addBlockedByDependency({ ...at, issue_id: oven.id });
    await assert.rejects(issues.addBlockedByDependency({ ...at, issue_id: oven.id }), { status: 422 });
    await issues.removeDependencyBlockedBy({ ...at, issue_id: oven.id });
    await issues.addAssignees({ ...at, assignees: ['ann'] });
    await issues.removeAssignees({ ...at, assignees: ['ann'] });
    await issues.addLabels({ ...at, labels: ['c'] });
    await issues.removeLabel({ ...at, name: 'a:b' });
    const comment_id = (await issues.createComment({ ...at, body: 'One' })).data.id;
    await issues.updateComment({ ...where, comment_id, body: 'Two' });
    await issues.deleteComment({ ...where, comment_id });
    await issues.update({ ...at, state: 'closed', state_reason: 'duplicate', duplicate_issue_id: oven.id });
    await repos.getCollaboratorPermissionLevel({ ...where, username: 'ann' });
    const site = shop.issue(3);
    assert.deepEqual([site.labels, site.parent, site.duplicateOf, site.comments], [['c'], map, oven, []]);
  });

  it('drops labels and assignees without push access, and a reason without a change of state', async () => {
    const { data } = await as('eve').rest.issues.create({ ...where, title: 'X', labels: ['a'], assignees: ['ann'] });
    assert.deepEqual([data.labels, data.assignees], [[], []]);
    oven.close();
    await as('ann').rest.issues.update({ ...where, issue_number: 2, state: 'closed', state_reason: 'not_planned' });
    assert.equal(oven.stateReason, 'completed');
  });

  it('redirects after a rename and a transfer, and remembers a deletion', async () => {
    const { issues } = as('ann').rest;
    oven.transfer(github.addRepository('bakery/plant', { permissions: { ann: 'admin' } }));
    assert.equal((await issues.get({ ...where, issue_number: 2 })).data.html_url, oven.url);
    shop.rename('bakery/store');
    await issues.update({ ...where, issue_number: 1, title: 'Store' });
    assert.equal(map.title, 'Store');
    map.delete();
    await assert.rejects(issues.get({ ...where, issue_number: 1 }), { status: 410 });
    assert.deepEqual(
      github.requests.map(({ status }) => status),
      [301, 200, 307, 200, 301, 410],
    );
  });

  it('objects to what the published schemas do not allow', async () => {
    const { rest, graphql } = as('ann');
    const issue = (selection) =>
      graphql(`{ repository(owner: "bakery", name: "shop") { issue(number: 1) { ${selection} } } }`);
    assert.equal((await issue('title')).repository.issue.title, 'Bakery');
    for (const [send, objection] of [
      [() => rest.issues.create({ ...where, title: 'X', parent: 1 }), /additionalProperty":"parent"/],
      [() => rest.issues.update({ ...where, issue_number: 1, state_reason: 'bored' }), /state_reason/],
      [() => issue('colour'), /Cannot query field "colour"/],
      [() => issue('labels { nodes { name } }'), /neither first nor last/],
      [() => issue('labels(first: 101) { nodes { name } }'), /page of 101/],
    ]) {
      await assert.rejects(send());
      assert.match(github.violations.pop(), objection);
    }
  });
});
