/** What a map's table or checklist says about tickets that do not say it themselves. */
import { findLinks, plainText } from '../../markdown/inline';
import type { Line } from '../../markdown/outline';
import type { Ticket } from '../../model/ticket';
import type { Document } from './document';
import { readStatus } from './field-values';
import { fieldNamed, withoutDecoration, type FieldName } from './vocabulary';

export interface TableRow extends Partial<Record<FieldName, string>> {
  line: number;
}

const RULE = /^\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?$/;
const CHECKED = /^\s*[-*+] \[[xX]\] +(.*)/;
const TICK = /[✓✔✅☑]|\[[xX]\]/u;

const cellsOf = ({ text }: Line) =>
  text
    .trim()
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

/** The first row about each ticket. A row is about the ticket that it names in one of its first two cells. */
export function readTicketRows({ lines }: Document, find: (name: string) => Ticket | undefined): Map<Ticket, TableRow> {
  const rows = new Map<Ticket, TableRow>();
  const add = (ticket: Ticket | undefined, row: TableRow) => ticket && !rows.has(ticket) && rows.set(ticket, row);
  const linkedFirst = (text = '') => {
    const [link] = findLinks(text);
    return link && /^[*_~]*$/.test(text.slice(0, link.start)) ? find(link.target) : undefined;
  };
  let columns: (FieldName | undefined)[] = [];
  for (const [at, line] of lines.entries()) {
    if (line.kind !== 'prose' || !line.text.includes('|')) {
      columns = [];
      if (line.kind === 'prose') add(linkedFirst(CHECKED.exec(line.text)?.[1]), { line: line.number, status: 'done' });
    } else if (RULE.test(lines[at + 1]?.text.trim() ?? '')) columns = cellsOf(line).map((cell) => fieldNamed(cell));
    else if (columns.includes('status') || columns.includes('type')) {
      const cells = cellsOf(line);
      const named = [0, 1].filter((column) => [undefined, 'id', 'title'].includes(columns[column]));
      const ticket = named.map((column) => linkedFirst(cells[column])).find(Boolean) ?? find(plainText(cells[0] ?? ''));
      const row = Object.fromEntries(columns.flatMap((name, column) => (name ? [[name, cells[column] ?? '']] : [])));
      add(ticket, { ...row, status: statusIn(row.status ?? ''), line: line.number });
    }
  }
  return rows;
}

function statusIn(cell: string): string {
  if (TICK.test(cell) && readStatus(cell).status === 'UNKNOWN') return 'done';
  return withoutDecoration(cell) === '' ? '' : plainText(cell);
}
