import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { Blocked } from '../model/errors';
import type { Agent } from './agent';

const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function inJson(key: string, entry: (launcher: string) => object): Agent['addServer'] {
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

export function inToml(present: string, launcher: string): string {
  const table = `[mcp_servers.wayfinder]\ncommand = ${JSON.stringify(launcher)}\nargs = ["mcp"]\n`;
  const plain = present.replaceAll('\r\n', '\n');
  if (plain.includes(table)) return present;
  if (TOML_CLASHES.some((clash) => clash.test(plain)))
    throw new Blocked('That file already describes such a server. Change it by hand.');
  if (present.trim() === '') return table;
  const added = `${present.endsWith('\n') ? '' : '\n'}\n${table}`;
  return present + (plain === present ? added : added.replaceAll('\n', '\r\n'));
}

export const stdio = (command: string) => ({ command, args: ['mcp'] });
