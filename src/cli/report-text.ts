import { buildReport, type ReportLine } from '../app/report';
import type { Assessment } from '../model/assessment';
import { UNSEEN_BY_CODE } from '../model/problem';
import { nextCommand } from './next-command';

/** A map's text must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\n -~\u00a0-\uffff]/g, ' ');
}

export function reportAsText(assessment: Assessment, map: string, now: number): string {
  const formatLine = ({ mark, lead, link, text }: ReportLine) => {
    const place = link && link.text !== link.handle ? ` (${link.handle}${link.line ? `:${link.line}` : ''})` : '';
    return `  ${mark ? `[${mark}] ` : ''}${lead ? `${lead} ` : ''}${[link && link.text + place, text].filter(Boolean).join(' — ')}`;
  };
  const { title, isClosed, notices = [] } = assessment.effort;
  const [next, ...sections] = buildReport(assessment, now).map(({ heading, lines }) =>
    [heading, ...lines.map(formatLine)].join('\n'),
  );
  const command = nextCommand(assessment, map);
  const start = [
    [isClosed ? `${title} (closed)` : title, ...notices].join('\n  '),
    [next, command].filter(Boolean).join('\n  '),
  ];
  return [...start, ...sections, UNSEEN_BY_CODE].join('\n\n');
}
