import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';

const MAP = '# Bakery\n\n## Destination\n\nOpen.\n\n## Decisions so far\n\n## Not yet specified\n';
const ticket = (title, header = 'Status: open') => `# ${title}\n\nType: grilling\n${header}\n\n## Question\n\nWhich?\n`;

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

describe('maps in the extension host', () => {
  const [first, second] = vscode.workspace.workspaceFolders.map((folder) => folder.uri.fsPath);
  const effort = join(first, '.scratch/bakery');
  const outside = join(first, '../outside');
  let wayfinder;
  let activatedAt;

  const rowsAt = (...labels) =>
    labels.reduce(
      (rows, label) => rows.filter((row) => row.label === label).flatMap((row) => wayfinder.rows.getChildren(row)),
      wayfinder.rows.getChildren(),
    );
  const shows = (path, labels) =>
    eventually(() =>
      assert.deepEqual(
        rowsAt(...path).map((row) => row.label),
        labels,
      ),
    );
  /** Otherwise a search that is still due, from an event or from start-up, could find what the next event should. */
  const searchesEnd = () => sleep(Math.max(1500, activatedAt + 22_000 - Date.now()));
  const problems = (name) =>
    vscode.languages.getDiagnostics(vscode.Uri.file(join(effort, name))).filter(({ source }) => source === 'Wayfinder');

  before(async () => {
    wayfinder = await vscode.extensions.getExtension('wayfinder.wayfinder').activate();
    activatedAt = Date.now();
    await wayfinder.mapsFound;
    write(first, { '.gitignore': '.scratch/\n' });
  });

  afterEach(async () => {
    for (const folder of [join(first, '.scratch'), join(second, 'docs')])
      rmSync(folder, { recursive: true, force: true });
    await shows([], []);
  });

  it('finds maps that appear in any workspace folder, git-ignored or not, and no other map.md', async () => {
    write(effort, { 'map.md': MAP, 'issues/01-oven.md': ticket('Oven') });
    write(second, {
      'docs/wayfinder/MAP.md': MAP.replace('Bakery', 'Café'),
      'docs/site/map.md': '# Site map\n',
      'docs/node_modules/x/map.md': MAP,
    });
    await shows([], ['Bakery', 'Café']);
    await shows(['Bakery', 'Frontier'], ['Oven']);
  });

  it('redraws the tree only for a change that shows, in a row or in a tooltip that was seen', async () => {
    write(effort, { 'issues/01-oven.md': ticket('Oven'), 'map.md': MAP });
    await shows(['Bakery', 'Frontier'], ['Oven']);
    const tooltip = async () =>
      (await wayfinder.rows.resolveTreeItem({}, rowsAt('Bakery', 'Frontier')[0])).tooltip.value;
    const ask = async (question) => {
      write(effort, { 'issues/01-oven.md': ticket('Oven').replace('Which?', question) });
      await wayfinder.app.refresh();
    };
    await wayfinder.rows.redraws.requested;
    let redraws = 0;
    const listener = wayfinder.rows.onDidChangeTreeData(() => redraws++);
    await ask('Gas or wood?');
    assert.match(await tooltip(), /Gas or wood/);
    await wayfinder.app.refresh();
    assert.equal(redraws, 0);
    await ask('How large?');
    await eventually(() => assert.equal(redraws, 1));
    assert.match(await tooltip(), /How large/);
    listener.dispose();
  });

  it('loads no library to show a map, and lists only the gravest of very many findings', async () => {
    const resolved = Array.from({ length: 320 }, (_, at) => [`issues/${at + 2}-q.md`, ticket('Q', 'Status: resolved')]);
    write(effort, {
      ...Object.fromEntries(resolved),
      'issues/999-mill.md': ticket('Mill', 'Status: open\nBlocked by: 1'),
      'map.md': MAP,
    });
    await eventually(() => assert.match(problems('map.md')[0].message, /^Only the 300 gravest of 321 findings/));
    assert.equal(problems('issues/999-mill.md')[0].code, 'dangling-blocker');
    const loaded = Object.keys(createRequire(__filename).cache).filter((file) =>
      file.startsWith(join(wayfinder.app.context.extensionPath, 'dist')),
    );
    assert.ok(loaded.length > 0);
    assert.deepEqual(
      loaded.filter((file) => basename(dirname(file)) === 'lib'),
      [],
    );
  });

  it('redraws on Refresh, though nothing has changed', async () => {
    write(effort, { 'issues/01-oven.md': ticket('Oven'), 'map.md': MAP });
    await shows(['Bakery', 'Frontier'], ['Oven']);
    await wayfinder.rows.redraws.requested;
    rowsAt('Bakery', 'Frontier');
    let redraws = 0;
    const listener = wayfinder.rows.onDidChangeTreeData(() => redraws++);
    await vscode.commands.executeCommand('wayfinder.refresh');
    await eventually(() => assert.equal(redraws, 1));
    listener.dispose();
  });

  it('keeps up while many files are written, changed and deleted', async () => {
    write(effort, { 'map.md': MAP });
    await shows([], ['Bakery']);
    const numbers = Array.from({ length: 200 }, (_, at) => at + 1);
    for (const n of numbers) {
      write(effort, { [`issues/${n}-q.md`]: ticket(`Q${n}`) });
      if (n % 20 === 0) await sleep(15);
    }
    for (const n of numbers.slice(2))
      write(effort, { [`issues/${n}-q.md`]: ticket(`Q${n}`, 'Status: open\nBlocked by: 2') });
    rmSync(join(effort, 'issues/1-q.md'));
    await shows(['Bakery', 'Frontier'], ['Q2']);
    assert.equal(rowsAt('Bakery', 'Waiting').length, 198);
    assert.equal(rowsAt('Bakery', 'Waiting')[0].description, 'after Q2');
  });

  it('lists a long group in pages, with every ticket on one of them', async () => {
    const titles = Array.from({ length: 450 }, (_, at) => `Q${at + 1}`);
    write(effort, {
      ...Object.fromEntries(titles.map((title, at) => [`issues/${at + 1}-q.md`, ticket(title)])),
      'map.md': MAP,
    });
    await shows(['Bakery', 'Frontier'], [...titles.slice(0, 200), '201 to 400', '401 to 450']);
    await shows(['Bakery', 'Frontier', '201 to 400'], titles.slice(200, 400));
    await shows(['Bakery', 'Frontier', '401 to 450'], titles.slice(400));
  });

  it('follows a branch switch, and the edits after it', async () => {
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: second });
    const commit = (branch, files) => {
      git('checkout', '-qb', branch);
      rmSync(join(second, 'docs'), { recursive: true, force: true });
      write(second, files);
      git('add', '-A');
      git('commit', '-qm', branch);
    };
    commit('ovens', { 'docs/map.md': MAP, 'docs/tickets/01-oven.md': ticket('Oven') });
    commit('sites', { 'docs/map.md': MAP, 'docs/tickets/02-site.md': ticket('Site') });
    await shows(['Bakery', 'Frontier'], ['Site']);
    git('checkout', '-q', 'ovens');
    await shows(['Bakery', 'Frontier'], ['Oven']);
    write(second, { 'docs/tickets/01-oven.md': ticket('Stove') });
    await shows(['Bakery', 'Frontier'], ['Stove']);
  });

  it('puts findings on their lines, fixes the safe ones, and goes quiet when the map is finished', async () => {
    write(effort, {
      'map.md': MAP,
      'issues/01-oven.md': ticket('Oven', 'Status: resolved'),
      'issues/02-site.md': ticket('Site', 'Status: blocked\nBlocked by: 01'),
      'issues/03-mill.md': ticket('Mill', 'Status: open\nBlocked by: 09'),
    });
    const summary = (name) => problems(name).map(({ code, range, severity }) => [code, range.start.line + 1, severity]);
    await eventually(() =>
      assert.deepEqual(summary('issues/03-mill.md'), [['dangling-blocker', 5, vscode.DiagnosticSeverity.Error]]),
    );
    assert.deepEqual(summary('issues/02-site.md'), [['blocked-but-free', 4, vscode.DiagnosticSeverity.Warning]]);

    const { uri } = await vscode.workspace.openTextDocument(join(effort, 'issues/02-site.md'));
    const actions = await vscode.commands.executeCommand(
      'vscode.executeCodeActionProvider',
      uri,
      problems('issues/02-site.md')[0].range,
    );
    const { command } = actions.find(({ title }) => title === 'Mark it open');
    await vscode.commands.executeCommand(command.command, ...command.arguments);
    assert.equal(readFileSync(uri.fsPath, 'utf8'), ticket('Site', 'Status: open\nBlocked by: 01'));

    write(effort, {
      'issues/02-site.md': ticket('Site', 'Status: closed'),
      'issues/03-mill.md': ticket('Mill', 'Status: closed\nBlocked by: 09'),
    });
    await shows([], ['Finished']);
    assert.deepEqual(
      ['01-oven', '02-site', '03-mill'].flatMap((name) => problems(`issues/${name}.md`)),
      [],
    );

    write(effort, { 'map.md': `${MAP}\n## Authority\n\nProduct acceptor: The baker\n` });
    await shows([], ['Bakery']);
  });

  it('does not write a file that has unsaved changes, and does once they are saved', async () => {
    write(effort, { 'map.md': `${MAP}\n- Hours\n`, 'issues/01-oven.md': ticket('Oven', 'Status: resolved') });
    await shows([], ['Bakery']);
    const document = await vscode.workspace.openTextDocument(join(effort, 'map.md'));
    const edit = new vscode.WorkspaceEdit();
    edit.insert(document.uri, new vscode.Position(document.lineCount, 0), '- Prices\n');
    await vscode.workspace.applyEdit(edit);
    await vscode.commands.executeCommand('wayfinder.reconcile');
    assert.doesNotMatch(readFileSync(document.fileName, 'utf8'), /01-oven/);
    await document.save();
    await vscode.commands.executeCommand('wayfinder.reconcile');
    assert.match(readFileSync(document.fileName, 'utf8'), /01-oven[^]*- Prices/);
  });

  it('does not write a ticket that is a link to a file with unsaved changes', async () => {
    write(effort, { 'notes/oven.md': ticket('Oven'), 'issues/02-site.md': ticket('Site') });
    symlinkSync('../notes/oven.md', join(effort, 'issues/01-oven.md'));
    write(effort, { 'map.md': MAP });
    await shows(['Bakery', 'Frontier'], ['Oven', 'Site']);
    const document = await vscode.workspace.openTextDocument(join(effort, 'issues/01-oven.md'));
    const edit = new vscode.WorkspaceEdit();
    edit.insert(document.uri, new vscode.Position(document.lineCount, 0), 'Gas or wood?\n');
    await vscode.workspace.applyEdit(edit);
    const target = { map: wayfinder.app.maps.all[0].location, handle: 'issues/01-oven.md' };
    await vscode.commands.executeCommand('wayfinder.advance', target);
    assert.equal(readFileSync(document.fileName, 'utf8'), ticket('Oven'));
    await document.save();
    await vscode.commands.executeCommand('wayfinder.advance', target);
    assert.match(readFileSync(document.fileName, 'utf8'), /Status: claimed[^]*Gas or wood/);
  });

  it('finds a map that is written later into folders that appeared all at once', async () => {
    mkdirSync(join(outside, 'shops/north/bakery'), { recursive: true });
    renameSync(outside, join(first, '.scratch'));
    await searchesEnd();
    write(first, { '.scratch/shops/north/bakery/map.md': MAP });
    await shows([], ['Bakery']);
  });

  it('finds a map in a folder that takes the place of another', async () => {
    write(outside, { 'bakery/map.md': MAP });
    mkdirSync(join(first, '.scratch'));
    await searchesEnd();
    rmdirSync(join(first, '.scratch'));
    renameSync(outside, join(first, '.scratch'));
    await shows([], ['Bakery']);
  });

  it('finds a map that appears in a new workspace folder before the editor watches it', async () => {
    const third = join(first, '../third');
    write(third, {
      '.vscode/settings.json': JSON.stringify({ 'files.watcherExclude': { '**/plans/**': true } }),
      'plans/mill/map.md': MAP.replace('Bakery', 'Mill'),
    });
    vscode.workspace.updateWorkspaceFolders(2, 0, { uri: vscode.Uri.file(third) });
    try {
      await shows([], ['Mill']);
      write(third, { 'plans/bakery/map.md': MAP });
      await shows([], ['Bakery', 'Mill']);
    } finally {
      vscode.workspace.updateWorkspaceFolders(2, 1);
    }
  });
});
