import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { Blocked } from '../model/errors';

/** Where an agent keeps its MCP servers, under the home folder: the launcher's path is this machine's, not a project's. */
export interface Client {
  title: string;
  file: string;
  /** The file's text with our server in it, and all else as it was. */
  add(present: string, launcher: string): string;
}

function inJson(key: string, entry: (launcher: string) => object): Client['add'] {
  return (present, launcher) => {
    const text = present.trim() === '' ? '{}\n' : present;
    const errors: ParseError[] = [];
    parse(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true });
    const [fault] = errors;
    if (fault)
      throw new Blocked(
        `That file is not valid JSON (${printParseErrorCode(fault.error)} at character ${fault.offset}), so it was left alone.`,
      );
    return applyEdits(
      text,
      modify(text, [key, 'wayfinder'], entry(launcher), { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  };
}

function inToml(present: string, launcher: string): string {
  const table = `[mcp_servers.wayfinder]\ncommand = ${JSON.stringify(launcher)}\nargs = ["mcp"]\n`;
  if (present.includes(table)) return present;
  if (/^\s*\[?mcp_servers\.["']?wayfinder|^\s*mcp_servers\s*=/m.test(present))
    throw new Blocked('That file already describes such a server. Change it by hand.');
  return present.trim() === '' ? table : `${present}${present.endsWith('\n') ? '' : '\n'}\n${table}`;
}

const stdio = (command: string) => ({ command, args: ['mcp'] });

export const CLIENTS: Client[] = [
  {
    title: 'Claude Code',
    file: '.claude.json',
    add: inJson('mcpServers', (launcher) => ({ type: 'stdio', ...stdio(launcher) })),
  },
  { title: 'Codex', file: '.codex/config.toml', add: inToml },
  { title: 'Gemini CLI', file: '.gemini/settings.json', add: inJson('mcpServers', stdio) },
  {
    title: 'GitHub Copilot CLI',
    file: '.copilot/mcp-config.json',
    add: inJson('mcpServers', (launcher) => ({ type: 'local', ...stdio(launcher), tools: ['*'] })),
  },
  {
    title: 'opencode',
    file: '.config/opencode/opencode.json',
    add: inJson('mcp', (launcher) => ({ type: 'local', command: [launcher, 'mcp'] })),
  },
  { title: 'Cursor', file: '.cursor/mcp.json', add: inJson('mcpServers', stdio) },
];
