/** Facts that Wayfinder records in a ticket, each as a comment on a line of its own. */
import { plainText } from '../../markdown/inline';
import type { Line } from '../../markdown/outline';
import type { Ticket } from '../../model/ticket';
import type { Document } from './document';

type MarkName = 'built-on' | 'closed-by' | 'proposed-by';

export function formatMark(name: MarkName, value: string): string {
  return value && `<!-- wayfinder:${name} ${value} -->`;
}

/** A mark in a section that has become history no longer counts. */
export function findMark({ text, lines, sections }: Document, name: MarkName): (Line & { value: string }) | undefined {
  if (!text.includes('<!-- wayfinder:')) return undefined;
  const lead = `<!-- wayfinder:${name} `;
  const isHistory = (at: number) => sections.some(({ name, from, to }) => name === 'history' && at >= from && at < to);
  const line = lines.findLast(({ kind, text }, at) => kind === 'comment' && text.startsWith(lead) && !isHistory(at));
  return line && { ...line, value: line.text.slice(lead.length).replace(/\s*-->\s*$/, '') };
}

/** Version 1 had no marks, and said these things only in its own sentences. */
export function readMarks(
  document: Document,
  { details, proposal }: Pick<Ticket, 'details' | 'proposal'>,
): Pick<Ticket, 'builtOn' | 'passedGate' | 'proposedBy'> {
  const proposer = proposal && findMark(document, 'proposed-by')?.value;
  const saidProposer = /^Proposed by (.{1,600}?)\.\s+It\s+is\s+not\s+an\s+answer/s.exec(proposal)?.[1];
  return {
    builtOn: findMark(document, 'built-on')?.value.split(' ') ?? [],
    passedGate: findMark(document, 'closed-by') !== undefined || /^- (?:Decided|Recorded|Verified) at: /m.test(details),
    proposedBy: proposer
      ? proposer.replaceAll('&gt;', '>')
      : saidProposer && plainText(saidProposer.replace(/\s+/g, ' ')),
  };
}
