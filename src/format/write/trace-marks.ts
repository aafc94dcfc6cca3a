import type { EditableText } from '../../markdown/editable-text';
import { readDocument } from '../read/document';
import { readTraceMarks, TRACE_MARK, type TraceMark } from '../read/trace-marks';

function formatTraceMark({ kind, key, state, passages }: TraceMark): string {
  return `<!-- wayfinder:${[kind, `${key}=${state}`, ...passages].join(' ')} -->`;
}

/** Replaces the marks of one kind about one decision. They go above the first section, which no approval or worker sees. */
export function setTraceMarks(
  map: EditableText,
  { kind, key }: Pick<TraceMark, 'kind' | 'key'>,
  change: (present: TraceMark[]) => Pick<TraceMark, 'state' | 'passages'>[],
): void {
  const present = readTraceMarks(map.text).filter((mark) => mark.kind === kind && mark.key === key);
  const wanted = change(present).map((mark) => formatTraceMark({ ...mark, kind, key }));
  if (wanted.join() === present.map(formatTraceMark).join()) return;
  for (const { 0: line, 1: itsKind, 2: itsKey, index } of [...map.text.matchAll(TRACE_MARK)].reverse())
    if (itsKind === kind && itsKey === key) map.removeLines({ start: index, end: index + line.length });
  if (wanted.length === 0) return;
  const { lines, headerEnd, frontMatter } = readDocument(map.text);
  const above = lines.slice(0, headerEnd).findLast((line) => line.kind !== 'blank');
  map.insertBlock(above?.end ?? frontMatter?.span.end ?? 0, wanted.join('\n'));
}
