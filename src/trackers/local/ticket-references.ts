import { posix } from 'node:path';
import type { Habits } from '../../format/write/habits';
import { readReferences, type References } from '../../format/read/references';
import type { Mention } from '../../format/read/ticket-reader';
import { formatLink } from '../../markdown/inline';
import type { Ticket } from '../../model/ticket';
import { stemOf } from './file-names';
import type { LocalNames } from './ticket-names';

/** Reads and writes the names of other tickets, as they are meant in one ticket's file. */
export class TicketReferences {
  constructor(
    private readonly from: string,
    private readonly names: LocalNames,
    private readonly usualForm: Habits['namesTicketsBy'],
  ) {}

  read(text: string, form: Mention['form'] = 'list'): References {
    const found: References = { handles: [], problems: [] };
    this.names.from = this.from;
    readReferences({ text: text.trim(), line: 0, form }, this.names, found);
    return found;
  }

  /** As the effort names its tickets, unless that name would not lead back to this one alone. */
  nameFor({ id, handle, title }: Ticket, form = this.usualForm): string {
    const link = formatLink(title, this.pathTo(handle));
    const name = { id, file: posix.basename(handle), stem: stemOf(handle), link }[form];
    const { handles, problems } = this.read(name);
    return handles.length === 1 && handles[0] === handle && problems.length === 0 ? name : link;
  }

  private pathTo(handle: string): string {
    const folder = `/${posix.dirname(this.from)}`;
    return handle.startsWith('../')
      ? posix.join(posix.relative(folder, '/'), handle)
      : posix.relative(folder, `/${handle}`);
  }
}
