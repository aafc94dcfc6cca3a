import { groupOf } from './groups';
import type { Route } from './route';
import { describeStatus, isFinished } from './ticket';
import { shorten } from './words';

/** Mermaid reads Markdown, HTML and its own syntax inside a label, so all ASCII punctuation is written as a code. */
function label(text: string): string {
  const escaped = text.replace(/\s+/g, ' ').replace(/[!-+/:-@[-`{-~]/g, (mark) => `#${mark.charCodeAt(0)};`);
  return `"${escaped.trim() || ' '}"`;
}

/** The route as a fenced diagram, without what was ruled out or superseded. */
export function toMermaid(route: Route): string {
  const { tickets, fog, goal, title } = route.effort;
  const shown = tickets.filter(({ status }) => status !== 'OUT_OF_SCOPE' && status !== 'SUPERSEDED');
  const ids = new Map(shown.map((ticket, at) => [ticket, `t${at + 1}`]));
  const lines = [`goal([${label(shorten(goal || title, 120))}])`];
  for (const [ticket, id] of ids) {
    const group = groupOf(route, ticket);
    const state =
      group === 'frontier' || (group === 'waiting' && ticket.status === 'OPEN') ? group : describeStatus(ticket);
    const style = group === 'frontier' ? ':::frontier' : isFinished(ticket) ? ':::decided' : '';
    lines.push(`${id}[${label(`${ticket.title} · ${state}`)}]${style}`);
    for (const blocker of route.blockersOf(ticket))
      if (ids.has(blocker)) lines.push(`${ids.get(blocker) ?? ''} --> ${id}`);
    if (!route.dependentsOf(ticket).some((dependent) => ids.has(dependent))) lines.push(`${id} -.-> goal`);
  }
  lines.push(
    ...fog.map((entry, at) => `fog${at + 1}(${label(shorten(entry.title, 80))}):::fog`),
    'classDef frontier stroke-width:4px',
    'classDef decided opacity:0.6',
    'classDef fog stroke-dasharray:4 4',
  );
  return ['```mermaid', 'flowchart LR', ...lines.map((line) => `  ${line}`), '```', ''].join('\n');
}
