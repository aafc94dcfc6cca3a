import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contributes } from '../../../package.json';
import { root } from '../../../scripts/lib/project.mjs';
import { rowsUnder } from './markdown';

const PAGE = join(root, 'docs', 'commands.md');
const EDITORS_OWN = ['vscode.openFolder', 'workbench.trust.manage'];

const ids = contributes.commands.map(({ command }) => command);
const settings = contributes.configuration.flatMap(({ properties }) => Object.entries(properties));

describe('the page of commands and settings', () => {
  it('has each command once, with its title and what it does', () => {
    const rows = rowsUnder('Command', PAGE);
    assert.deepEqual(
      rows.map(([title, id]) => `${id}: ${title}`).sort(),
      contributes.commands.map(({ command, title }) => `${command}: ${title}`).sort(),
    );
    for (const [title, , does] of rows) assert.ok(does, `${title} has no description.`);
  });

  it('says which commands are not in the palette', () => {
    const hidden = contributes.menus.commandPalette.filter(({ when }) => when === 'false');
    const marked = rowsUnder('Command', PAGE).filter(([, , does]) => does.endsWith('(menu only)'));
    assert.deepEqual(marked.map(([, id]) => id).sort(), hidden.map(({ command }) => command).sort());
  });

  it('has each setting once, with its default and its choices', () => {
    const rows = rowsUnder('Setting', PAGE);
    assert.deepEqual(
      rows.map(([id, fallback]) => `${id}: ${fallback}`).sort(),
      settings.map(([id, setting]) => `${id}: ${JSON.stringify(setting.default)}`).sort(),
    );
    for (const [id, setting] of settings) {
      const [, , meaning] = rows.find(([name]) => name === id);
      for (const choice of setting.enum ?? []) assert.ok(meaning.includes(choice), `${id} lacks ${choice}.`);
    }
  });
});

describe('the manifest', () => {
  function assertReal(named) {
    assert.notEqual(named.length, 0);
    assert.deepEqual(
      named.filter((id) => !ids.includes(id) && !EDITORS_OWN.includes(id)),
      [],
    );
  }
  const commandsIn = (text) => text.match(/(?<=\(command:|onCommand:)[\w.]+/g) ?? [];

  it('names only real commands in its menus', () => {
    assertReal(Object.values(contributes.menus).flatMap((items) => items.map(({ command }) => command)));
  });

  it('names only real commands in its welcome views', () => {
    assertReal(commandsIn(JSON.stringify(contributes.viewsWelcome)));
  });

  it('names only real commands in its walkthrough', () => {
    const folder = join(root, 'media', 'walkthrough');
    const pages = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
    assertReal([JSON.stringify(contributes.walkthroughs), ...pages].flatMap(commandsIn));
  });

  it('lets no workspace give a setting, since each names a program or a host', () => {
    assert.deepEqual(
      settings.filter(([, { scope }]) => scope !== 'application'),
      [],
    );
  });
});
