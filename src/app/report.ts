import type { Assessment } from '../model/assessment';
import { allTickets } from '../model/effort';
import { describeNext, isFinishing } from '../model/finishing';
import { describeStanding, GROUP_TITLES, groupTickets, type AwaitsUser } from '../model/groups';
import type { Severity } from '../model/problem';
import { hasMap } from '../model/spec';
import { isFinished } from '../model/ticket';
import { oneLine } from '../model/words';

/** One line of the report. Every string in it is plain text, for each medium to escape in its own way. */
export interface ReportLine {
  mark?: Severity | 'met' | 'unmet';
  lead?: string;
  link?: { text: string; handle: string; line?: number | undefined };
  text?: string;
}

export interface ReportSection {
  heading: string;
  lines: ReportLine[];
}

/** The protocol's read-only report. */
export function buildReport(assessment: Assessment, now: number, awaitsUser?: AwaitsUser): ReportSection[] {
  const { effort, route, findings, gate, next } = assessment;
  const groups = groupTickets(route, awaitsUser, allTickets(effort));
  const ofMap = (lines: ReportLine[]) => (hasMap(effort) ? lines : []);
  const { spec, builds } = effort;
  const mapLink = (text: string, line?: number) => ({ text, handle: effort.handle, line });
  const finishedCount = effort.tickets.filter(isFinished).length;
  const nextTicket = next.handle === undefined || isFinishing(assessment) ? undefined : route.ticket(next.handle);
  const sections: ReportSection[] = [
    {
      heading: 'Next',
      lines: [
        nextTicket ? { link: { text: next.message, handle: nextTicket.handle } } : { text: describeNext(assessment) },
      ],
    },
    {
      heading: 'Destination and authority',
      lines: ofMap([
        { lead: 'Destination:', text: oneLine(effort.goal) || 'not stated' },
        { lead: 'Scope:', text: effort.scope.join('; ') || 'not stated' },
        { lead: 'Acceptance:', text: effort.acceptance.join('; ') || 'not stated' },
        { lead: 'Product acceptor:', text: effort.acceptor ?? 'not named' },
      ]),
    },
    {
      heading: 'Persistence',
      lines: [
        {
          link: mapLink(effort.handle),
          text: [
            effort.backend,
            effort.status,
            effort.isClosed && 'closed',
            assessment.healthy ? 'healthy' : 'needs attention',
          ]
            .filter(Boolean)
            .join(' · '),
        },
        ...(hasMap(effort) || effort.tickets.length > 0
          ? [{ text: `${finishedCount} of ${effort.tickets.length} tickets are finished.` }]
          : []),
        ...ofMap(spec ? [{ lead: 'Spec:', link: { text: spec.title, handle: spec.handle } }] : []),
        ...(builds.length > 0
          ? [{ text: `${builds.filter(isFinished).length} of ${builds.length} build tickets are finished.` }]
          : []),
        ...(effort.handoff
          ? [{ link: { text: 'Handoff packet', handle: effort.handoff.handle }, text: effort.handoff.outcome }]
          : []),
      ],
    },
    ...(['needsYou', 'frontier', 'inProgress', 'waiting'] as const).map((group) => ({
      heading: GROUP_TITLES[group],
      lines: groups[group].map((ticket) => ({
        link: { text: ticket.title, handle: ticket.handle },
        text: describeStanding(route, ticket, now),
      })),
    })),
    { heading: 'Fog', lines: effort.fog.map((entry) => ({ link: mapLink(entry.title, entry.line) })) },
    {
      heading: 'Findings',
      lines: [
        ...findings.map(({ severity, code, handle, line, message }) => ({
          mark: severity,
          link: { text: route.ticket(handle)?.title ?? 'The map', handle, line },
          text: `${message} (${code})`,
        })),
        ...(findings.length === 0 ? [{ text: 'None.' }] : []),
      ],
    },
    {
      heading: `Exit gate: ${Object.values(gate).filter(({ met }) => met).length} of 5`,
      lines: ofMap(
        Object.values(gate).map(({ met, title, reason }) => ({
          mark: met ? 'met' : 'unmet',
          lead: `${title}.`,
          text: reason,
        })),
      ),
    },
  ];
  return sections.filter((section) => section.lines.length > 0);
}
