import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { Blocked } from '../model/errors';

/** Where an agent keeps its MCP servers, under the home folder: the launcher's path is this machine's, not a project's. */
export interface Client {
  title: string;
  agent: string;
  /** Unless the agent's own variable moves it. */
  file: string;
  /** The file's text with our server in it, and all else as it was. */
  add(present: string, launcher: string): string;
}

const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function inJson(key: string, entry: (launcher: string) => object): Client['add'] {
  return (present, launcher) => {
    const mark = present.startsWith('\ufeff') ? '\ufeff' : '';
    let text = present.trim() === '' ? '{}\n' : present.slice(mark.length);
    const errors: ParseError[] = [];
    const settings: unknown = parse(text, errors, { allowTrailingComma: true });
    const [fault] = errors;
    if (fault)
      throw new Blocked(
        `That file is not valid JSON (${printParseErrorCode(fault.error)} at character ${fault.offset}), so it was left alone.`,
      );
    const servers = isMapping(settings) && (key in settings ? settings[key] : {});
    if (!isMapping(servers))
      throw new Blocked(`That file has no place for “${key}” as an object, so it was left alone.`);

    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = indent.startsWith('\t')
      ? { insertSpaces: false, tabSize: 4 }
      : { insertSpaces: true, tabSize: indent.length };
    const set = (path: string[], value: unknown) => {
      text = applyEdits(text, modify(text, [key, 'wayfinder', ...path], value, { formattingOptions }));
    };
    const ours = servers.wayfinder;
    if (!isMapping(ours)) set([], entry(launcher));
    else {
      // What the user has added to our entry stays, and so does their own choice of tools.
      for (const [field, value] of Object.entries(entry(launcher))) {
        const stays = field === 'tools' ? field in ours : JSON.stringify(ours[field]) === JSON.stringify(value);
        if (!stays) set([field], value);
      }
    }
    return mark + text;
  };
}

/** Every way in which TOML could already define our server, or close `mcp_servers` to additions. */
const TOML_CLASHES = [
  /^\s*\[?\s*["']?mcp_servers["']?\s*(?:=|\.\s*["']?wayfinder["']?\s*[.=\]])/m,
  /^\s*\[\s*["']?mcp_servers["']?\s*\].*(?:\n(?![ \t]*\[).*)*?\n[ \t]*["']?wayfinder["']?\s*[.=]/m,
];

function inToml(present: string, launcher: string): string {
  const table = `[mcp_servers.wayfinder]\ncommand = ${JSON.stringify(launcher)}\nargs = ["mcp"]\n`;
  const plain = present.replaceAll('\r\n', '\n');
  if (plain.includes(table)) return present;
  if (TOML_CLASHES.some((clash) => clash.test(plain)))
    throw new Blocked('That file already describes such a server. Change it by hand.');
  if (present.trim() === '') return table;
  const added = `${present.endsWith('\n') ? '' : '\n'}\n${table}`;
  return present + (plain === present ? added : added.replaceAll('\n', '\r\n'));
}

const stdio = (command: string) => ({ command, args: ['mcp'] });

export const CLIENTS: Client[] = [
  {
    title: 'Claude Code',
    agent: 'claude',
    file: '.claude.json',
    add: inJson('mcpServers', (launcher) => ({ type: 'stdio', ...stdio(launcher) })),
  },
  { title: 'Codex', agent: 'codex', file: '.codex/config.toml', add: inToml },
  { title: 'Gemini CLI', agent: 'gemini', file: '.gemini/settings.json', add: inJson('mcpServers', stdio) },
  {
    title: 'GitHub Copilot CLI',
    agent: 'copilot',
    file: '.copilot/mcp-config.json',
    add: inJson('mcpServers', (launcher) => ({ type: 'local', ...stdio(launcher), tools: ['*'] })),
  },
  {
    title: 'opencode',
    agent: 'opencode',
    file: '.config/opencode/opencode.json',
    add: inJson('mcp', (launcher) => ({ type: 'local', command: [launcher, 'mcp'] })),
  },
  { title: 'Cursor', agent: 'cursor', file: '.cursor/mcp.json', add: inJson('mcpServers', stdio) },
];
