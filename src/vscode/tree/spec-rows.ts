/** The rows of a map's later stage: its spec, the trace, and what comes next there. */
import { traceFindings } from '../../app/trace/trace';
import type { Assessment } from '../../model/assessment';
import { isClosedByOwner } from '../../model/finishing';
import { hasMap } from '../../model/spec';
import { plural } from '../../model/words';
import type { Row } from './row';

type At = (key: string) => Pick<Row, 'id' | 'map'>;

/** Each is the user's own request, so neither is a next step of the protocol. */
export function stepAfterPlanning({ effort, next }: Assessment): { label: string; command: string } | undefined {
  if (next.action !== 'none' || effort.builds.length > 0 || effort.isReadOnly || effort.status === 'SUPERSEDED')
    return undefined;
  if (effort.spec) return { label: 'Next: Cut into Tickets', command: 'wayfinder.cutIntoTickets' };
  const isReady = (effort.handoff?.outcome ?? effort.status) === 'READY_FOR_SPEC' || isClosedByOwner(effort);
  return isReady ? { label: 'Next: Write Spec', command: 'wayfinder.writeSpec' } : undefined;
}

export function specRows({ effort, route }: Assessment, at: At): Row[] {
  const { spec, builds } = effort;
  const rows: Row[] = [];
  if (spec) {
    const { handle, title } = spec;
    rows.push({
      ...at('spec'),
      traits: ['spec'],
      handle,
      label: 'Spec',
      description: title,
      icon: 'book',
      command: 'wayfinder.openSource',
    });
  }
  if (!hasMap(effort) || (!spec && builds.length === 0)) return rows;
  const findings = traceFindings(route);
  const gaps = findings.filter(({ severity }) => severity !== 'info').length;
  const trace = {
    ...at('trace'),
    label: 'Trace',
    description: gaps > 0 ? plural(gaps, 'gap') : findings.length > 0 ? 'no citations' : 'no gaps',
    icon: gaps > 0 ? 'warning' : 'references',
    color: gaps > 0 ? 'list.warningForeground' : undefined,
    command: 'wayfinder.showTrace',
  };
  return [...rows, trace];
}
