/**
 * The three ways into the product. Each is opened with `start(script, ...args)`, which says how to run Node there, and
 * has `call(command, input)`, which gives `{ ok, text }`. A worker's result that is only kept for later is not `ok`.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execute } from '../worker/site';

export const DOORS = { 'the command line': commandLine, 'the MCP server': mcpServer, 'the workflow': workflow };

function commandLine(start) {
  return {
    async call(name, { map, ticket, fog, plan, result, worker, ...options }) {
      const flags = Object.entries(worker ? { dispatch: worker.id } : options).map(([key, to]) => `--${key}=${to}`);
      const positionals = [map, ticket, fog].filter((value) => value !== undefined && !worker);
      const { command, args, ...how } = start('cli.js', name, ...positionals, ...flags);
      const { code, out, err } = await execute(command, args, { ...how, input: plan ?? result });
      const isKept = code === 0 && out.includes('not yet in the ticket');
      return { ok: code === 0 && !isKept, isKept, text: out + err };
    },
    close() {},
  };
}

function mcpServer(start) {
  const clients = new Map();
  async function connect(...args) {
    const key = args.join();
    if (!clients.has(key)) {
      clients.set(key, new Client({ name: 'test', version: '1' }));
      await clients.get(key).connect(new StdioClientTransport(start('cli.js', 'mcp', ...args)));
    }
    return clients.get(key);
  }
  return {
    async call(name, { worker, ...input }) {
      const client = await (worker ? connect('--dispatch', worker.id) : connect());
      const more = name === 'claim' && { user_asked_for_another: true };
      const { isError, content } = await client.callTool({
        name: name.replaceAll('-', '_'),
        arguments: worker ? { result: input.result } : { ...input, ...more },
      });
      const { reason, message, recorded } = JSON.parse(content[0].text);
      const isKept = !isError && recorded === 'kept';
      return { ok: !isError && !isKept, isKept, text: reason ?? message ?? content[0].text };
    },
    close: () => Promise.all([...clients.values()].map((client) => client.close())),
  };
}

function workflow(start) {
  const { command, args, ...how } = start('workflow-door.js');
  const child = spawn(command, args, { ...how, stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    hasNoDispatcher: true,
    async call(name, { worker, ...input }) {
      child.stdin.write(`${JSON.stringify([name, { ...input, worktree: worker?.cwd }])}\n`);
      return JSON.parse((await lines.next()).value);
    },
    close() {
      child.stdin.end();
      return exited;
    },
  };
}
