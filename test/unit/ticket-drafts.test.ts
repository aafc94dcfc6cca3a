import assert from 'node:assert/strict';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { initRepository, makeScratchFolder, removeFolder, writeFileWithFolders } from '../../scripts/lib/scratch.mjs';
import { digestOf } from '../../src/model/digest';
import { outcomeSchema } from '../../src/model/outcome';
import { LocalTracker } from '../../src/trackers/local/local-tracker';
import { StoredDraft } from '../../src/vscode/panels/ticket-drafts';
import { possibleFormerHandles } from '../../src/vscode/local/former-handles';
import { identityOf } from '../../src/vscode/panels/ticket-identity';

describe('a ticket’s draft', () => {
  let storage, setAside;
  beforeEach(() => ([storage, setAside] = [makeScratchFolder(), []]));
  afterEach(() => removeFolder(storage));

  const open = () => new StoredDraft(storage, 'map.md', 'issues/01-oven.md', (path) => setAside.push(path));
  const rejecting = (rejection) => ({ outcomes: [], rejection });

  it('is empty at first, and comes back once saved', async () => {
    assert.deepEqual(await open().read(), { outcomes: [] });
    await open().save(rejecting('Too dear'));
    assert.deepEqual(await open().read(), rejecting('Too dear'));
    assert.deepEqual(setAside, []);
  });

  it('prefers what was typed while the stored one was being read', async () => {
    await open().save(rejecting('Too'));
    const draft = open();
    const [read] = await Promise.all([draft.read(), draft.save(rejecting('Too dear'))]);
    assert.deepEqual(read, rejecting('Too dear'));
  });

  for (const damaged of ['{"rejection": "Too de', '{"outcomes": "Too dear"}']) {
    it(`keeps the damaged ${damaged} aside, and starts afresh`, async () => {
      await open().save(rejecting('Too dear'));
      writeFileSync(join(storage, 'drafts', readdirSync(join(storage, 'drafts'))[0]), damaged);
      const draft = open();
      assert.deepEqual(await draft.read(), { outcomes: [] });
      await draft.save(rejecting('Too small'));
      assert.deepEqual(await open().read(), rejecting('Too small'));
      assert.deepEqual(
        setAside.map((path) => readFileSync(path, 'utf8')),
        [damaged],
      );
    });
  }
});

describe('the draft of a renamed ticket', () => {
  let storage, folder;
  beforeEach(() => {
    storage = makeScratchFolder();
    folder = join(storage, 'bakery');
    writeFileWithFolders(join(folder, 'map.md'), '# Bakery\n\n## Destination\n\nOpen.\n');
    writeTicket('01-stove', 'Oven');
    writeTicket('02-van', 'Van');
    initRepository(folder);
  });
  afterEach(() => removeFolder(storage));

  const fileOf = (name) => join(folder, 'issues', `${name}.md`);
  const writeTicket = (name, title) =>
    writeFileWithFolders(
      fileOf(name),
      `# ${title}\n\nType: grilling\nStatus: open\n\n## Question\n\nWhich ${title}?\n`,
    );
  const rename = (from, to) => renameSync(fileOf(from), fileOf(to));
  const deciding = (value) => ({ outcomes: [outcomeSchema.parse({ kind: 'decision', value })] });
  const typedIn = async (name) => (await (await open(name)).read()).outcomes.map(({ value }) => value);
  const storeAsVersion1 = (map, name, draft) =>
    writeFileWithFolders(
      join(storage, 'drafts', `${digestOf([map, `issues/${name}.md`])}.json`),
      JSON.stringify(draft),
    );

  async function open(name, map = 'bakery') {
    const { tickets } = await new LocalTracker(folder).read();
    const ticket = tickets.find(({ handle }) => handle === `issues/${name}.md`);
    const draft = new StoredDraft(storage, map, ticket.handle, assert.fail);
    await draft.identify(identityOf(ticket, tickets));
    await draft.adoptFormer(ticket, tickets, () => possibleFormerHandles(ticket, folder));
    return draft;
  }

  it('is found by the id when the title has changed too, and is moved', async () => {
    await (await open('01-stove')).save(deciding('Gas'));
    rename('01-stove', '01-range');
    writeTicket('01-range', 'Range');
    assert.deepEqual([await typedIn('02-van'), await typedIn('01-range')], [[], ['Gas']]);
    assert.deepEqual(readdirSync(join(storage, 'drafts')), [`${digestOf(['bakery', 'issues/01-range.md'])}.json`]);
  });

  it('is found by the title when another ticket has taken its number', async () => {
    await (await open('01-stove')).save(deciding('Gas'));
    rename('01-stove', '02-stove');
    rename('02-van', '01-van');
    assert.deepEqual([await typedIn('01-van'), await typedIn('02-stove')], [[], ['Gas']]);
  });

  it('goes to no ticket that only shared its id, to no copy, and to no other map', async () => {
    writeTicket('01-mill', 'Mill');
    await (await open('01-stove')).save(deciding('Gas'));
    await (await open('02-van', 'café')).save(deciding('Electric'));
    writeTicket('03-copy', 'Oven');
    assert.deepEqual(await typedIn('03-copy'), []);
    rename('01-stove', '04-stove');
    rename('02-van', '02-lorry');
    for (const name of ['01-mill', '03-copy', '04-stove', '02-lorry']) assert.deepEqual(await typedIn(name), []);
  });

  it('is kept beside a draft that the new name already has', async () => {
    const draft = await open('01-stove');
    await draft.save(deciding('Gas'));
    storeAsVersion1('bakery', '01-range', deciding('Wood'));
    assert.equal(await draft.moveTo({ handle: 'issues/01-range.md' }), true);
    rename('01-stove', '01-range');
    assert.deepEqual(await (await open('01-range')).read(), {
      ...deciding('Gas'),
      replaced: deciding('Wood').outcomes,
    });
  });

  it('follows from version 0.1, where git or the title gives the old name', async () => {
    storeAsVersion1('bakery', '01-stove', {
      ...deciding('Gas'),
      answering: { type: 'DECISION', question: 'Which Oven?' },
    });
    storeAsVersion1('bakery', '03-the-mill', deciding('Stone'));
    storeAsVersion1('café', '02-van', deciding('Electric'));
    rename('01-stove', '07-range');
    rename('02-van', '02-lorry');
    writeTicket('03-flour', 'The mill');
    assert.deepEqual(
      [await typedIn('02-lorry'), await typedIn('07-range'), await typedIn('03-flour')],
      [[], ['Gas'], ['Stone']],
    );
  });
});
