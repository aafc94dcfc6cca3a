/** The official MCP client, connected to the built command line. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { bounded, map } from '../reader/samples';
import { EFFORT, filesUnder, siteTest } from '../worker/site';

/** The git user of every scratch repository. */
export const PERSON = 'Example User';
export const ANOTHER = { user_asked_for_another: true };

/** A map whose exit gate waits only for its tickets and its acceptor. */
export const acceptedBy = (acceptor) => ({
  [`${EFFORT}/map.md`]: `${map({ destination: bounded, out: '- Cakes' })}\n## Authority and persistence\n\n- Product acceptor: ${acceptor}\n`,
});

/** With `person`, the client supports elicitation, and that function fills in its forms. */
export async function connect(site, clients, { args = [], cwd = site.checkout, person = undefined } = {}) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: person ? { elicitation: {} } : {} });
  const asked = [];
  if (person) {
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      asked.push(params);
      return person(params);
    });
  }
  clients.push(client);
  const command = [join(site.build, 'cli.js'), 'mcp', ...args, '--state', site.state];
  await client.connect(new StdioClientTransport({ command: process.execPath, args: command, cwd, env: site.env }));

  async function call(name, input = {}, options = undefined) {
    const { isError, content } = await client.callTool({ name, arguments: input }, undefined, options);
    const [{ text }] = content;
    return { isError, text, ...(text.startsWith('{') && JSON.parse(text)) };
  }
  const agent = {
    client,
    asked,
    call,
    async does(name, input = {}) {
      const reply = await call(name, input);
      assert.equal(reply.isError, false, reply.text);
      return reply;
    },
    /** The tool refuses, says why, and leaves the map as it was. */
    async isRefused(name, input, why) {
      const before = filesUnder(join(site.checkout, EFFORT));
      const { isError, text } = await call(name, input);
      assert.match(text, why);
      assert.equal(isError, true);
      assert.deepEqual(filesUnder(join(site.checkout, EFFORT)), before);
    },
    /** Returns the input that names the claim. */
    async claim(ticket, owner = 'helper') {
      const { token } = await agent.does('claim', { map: EFFORT, ticket, owner, ...ANOTHER });
      return { map: EFFORT, token };
    },
    resolve: async (ticket, result, more = {}) => call('resolve', { ...(await agent.claim(ticket)), result, ...more }),
  };
  return agent;
}

/** `work` is given the site, and a function that connects an agent to it. */
export function agentTest(title, options, work) {
  siteTest(title, options, async (site) => {
    const clients = [];
    try {
      await work(site, (how) => connect(site, clients, how));
    } finally {
      await Promise.all(clients.map((client) => client.close()));
    }
  });
}
