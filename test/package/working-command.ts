import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { version } from '../../package.json';
import { initRepository, makeScratchFolder, removeFolder } from '../../scripts/lib/scratch.mjs';
import { copyLedgerToWorkIn } from '../unit/release/v1';
import { run } from './places';

const MAP = '.scratch/bakery';
const PLAN = `
name: Bakery
destination: Open a bakery.
tickets:
  - { title: Permit, type: PREREQUISITE, mode: AFK }
  - { title: Oven, blockers: [Permit] }
`;
const RESULT = 'kind: prerequisite\ndone: It is granted.\nevidence: It is number 4471.\n';

/** Works a map, serves it over MCP and reads a ledger, with the command that these words start. */
export async function assertWorks(program, ...words) {
  const scratch = makeScratchFolder();
  try {
    const cwd = initRepository(join(scratch, 'project'));
    const { state } = await copyLedgerToWorkIn(join(scratch, 'ledger'));
    const wayfinder = (args, input = undefined) =>
      JSON.parse(run(cwd, program, [...words, ...args, '--json', '--state', state], input));

    assert.equal(run(cwd, program, [...words, '--version']).trim(), version);
    wayfinder(['chart', '--home', '.scratch'], PLAN);
    assert.deepEqual(wayfinder(['assess', MAP]).frontier, ['issues/01-permit.md']);
    const { token } = wayfinder(['claim', MAP, '--owner', 'agent']);
    assert.equal(wayfinder(['resolve', MAP, '--token', token], RESULT).outcome, 'TICKET_RESOLVED');
    assert.match(
      JSON.stringify(wayfinder(['show', '--dispatch', '5821bda2-722a-482d-8e35-44c8a126fb99'])),
      /Count the shelves that fit/,
    );

    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: program, args: [...words, 'mcp', '--state', state], cwd }),
    );
    try {
      const { content } = await client.callTool({ name: 'claim', arguments: { map: MAP, owner: 'agent' } });
      assert.equal(JSON.parse(content[0].text).handle, 'issues/02-oven.md');
    } finally {
      await client.close();
    }
  } finally {
    removeFolder(scratch);
  }
}
