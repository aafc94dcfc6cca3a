import assert from 'node:assert/strict';
import { parse } from 'jsonc-parser';
import { Blocked } from '../../../src/model/errors';
import { AGENTS } from '../../../src/agents';

const LAUNCHER = 'C:\\Users\\Ann Lee\\bin\\wayfinder.cmd';

describe('an agent’s configuration', () => {
  for (const client of AGENTS.filter(({ mcpFile }) => mcpFile.endsWith('.json'))) {
    const add = (text, launcher = LAUNCHER) => client.addServer(text, launcher);

    it(`of ${client.title} gains our server, and keeps the rest`, () => {
      const [[key, { wayfinder }]] = Object.entries(JSON.parse(add('')));
      assert.deepEqual([wayfinder.command, wayfinder.args ?? []].flat(), [LAUNCHER, 'mcp']);
      for (const [mark, indent, end] of [
        ['', '  ', '\n'],
        ['', '    ', '\n'],
        ['\ufeff', '\t', '\r\n'],
      ]) {
        const lines = [
          '{',
          '>// Mine.',
          '>"id": 12345678901234567890,',
          `>"${key}": {`,
          '>>"other": {',
          '>>>"url": "x"',
          '>>},',
          '>}',
          '}',
          '',
        ];
        const mine = lines.map((line) => line.replaceAll('>', indent));
        const written = add(mark + mine.join(end));
        assert.ok(written.startsWith(mark + mine.slice(0, 7).join(end)), written);
        assert.ok(written.endsWith(mine.slice(7).join(end)), written);
        assert.deepEqual(parse(written.slice(mark.length))[key], { other: { url: 'x' }, wayfinder });
        assert.equal(add(written), written);
      }

      const edited = JSON.parse(add('', '/old/wayfinder'));
      const own = { env: { A: 'b' }, tools: ['assess'] };
      Object.assign(edited[key].wayfinder, own);
      assert.deepEqual(JSON.parse(add(JSON.stringify(edited)))[key].wayfinder, { ...wayfinder, ...own });
      for (const text of ['{ "a": ', '[]', `{ "${key}": null }`, `{ "${key}": [] }`])
        assert.throws(() => add(text), Blocked);
    });
  }

  const codex = (text) => AGENTS.find(({ title }) => title === 'Codex').addServer(text, LAUNCHER);

  it('of Codex gains a table at its end, once', () => {
    const table = codex('');
    assert.equal(JSON.parse(/^command = (.*)$/m.exec(table)[1]), LAUNCHER);
    for (const mine of [
      '# Mine.\nmodel = "x"',
      '[mcp_servers.wayfinder-old]\ncommand = "x"\n',
      '[mcp_servers]\nother = { command = "x" }\n\n[aliases]\nwayfinder = "x"\n',
      'model = "x"\r\n',
    ]) {
      const written = codex(mine);
      assert.ok(written.startsWith(mine));
      assert.ok(written.endsWith(mine.includes('\r') ? `\n${table}`.replaceAll('\n', '\r\n') : `\n${table}`));
      assert.equal(codex(written), written);
    }
  });

  it('of Codex is left alone where a second table would break it', () => {
    for (const mine of [
      '[mcp_servers.wayfinder]\ncommand = "x"\n',
      '[ mcp_servers . "wayfinder" ]\n',
      'mcp_servers.wayfinder.command = "x"\n',
      'mcp_servers = { other = { command = "x" } }\n',
      '[mcp_servers]\r\nother.command = "x"\r\nwayfinder = { command = "x" }\r\n',
    ])
      assert.throws(() => codex(mine), Blocked, mine);
  });
});
