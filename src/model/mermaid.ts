import { allTickets } from './effort';
import { groupOf } from './groups';
import type { Route } from './route';
import { hasMap, isBuild } from './spec';
import { describeStatus, isFinished, type Ticket } from './ticket';
import { shorten } from './words';

/** Mermaid refuses a diagram past 500 edges or 50,000 characters. */
const canBeDrawn = (lines: string[]) => lines.length <= 500 && lines.join('\n  ').length <= 49_000;

/** Mermaid reads Markdown, HTML and its own syntax inside a label, so all ASCII punctuation is written as a code. */
function label(text: string): string {
  const escaped = text.replace(/\s+/g, ' ').replace(/[!-+/:-@[-`{-~]/g, (mark) => `#${mark.charCodeAt(0)};`);
  return `"${escaped.trim() || ' '}"`;
}

function diagram(route: Route, shown: Ticket[]): string[] {
  const { fog, goal, title, spec } = route.effort;
  const ids = new Map(shown.map((ticket, at) => [ticket, `t${at + 1}`]));
  const lines = hasMap(route.effort) ? [`goal([${label(shorten(goal || title, 120))}])`] : [];
  if (spec) lines.push(`spec[[${label(`${shorten(spec.title, 120)} · spec`)}]]`);
  if (spec && hasMap(route.effort)) lines.push('goal --> spec');
  const isDrawnBuild = (ticket: Ticket) => isBuild(ticket) && ids.has(ticket);
  for (const [ticket, id] of ids) {
    const group = groupOf(route, ticket);
    const state =
      group === 'frontier' || (group === 'waiting' && ticket.status === 'OPEN') ? group : describeStatus(ticket);
    const style = group === 'frontier' ? ':::frontier' : isFinished(ticket) ? ':::decided' : '';
    lines.push(`${id}[${label(`${ticket.title} · ${state}`)}]${style}`);
    for (const blocker of route.blockersOf(ticket))
      if (ids.has(blocker)) lines.push(`${ids.get(blocker) ?? ''} --> ${id}`);
    if (isBuild(ticket)) {
      if (!route.blockersOf(ticket).some(isDrawnBuild)) lines.push(`${spec ? 'spec' : 'goal'} -.-> ${id}`);
    } else if (!route.dependentsOf(ticket).some((dependent) => ids.has(dependent) && !isBuild(dependent)))
      lines.push(`${id} -.-> goal`);
  }
  // An invisible link keeps the fog beside the destination.
  for (const [at, entry] of fog.entries())
    lines.push(`fog${at + 1}(${label(shorten(entry.title, 80))}):::fog ~~~ goal`);
  return [
    ...lines,
    'classDef frontier stroke-width:4px',
    'classDef decided opacity:0.8',
    'classDef fog stroke-dasharray:4 4',
  ];
}

/** The route as a fenced diagram, without what was ruled out or superseded. A large one keeps what is nearest to hand. */
export function toMermaid(route: Route): string {
  const all = allTickets(route.effort).filter(({ status }) => status !== 'OUT_OF_SCOPE' && status !== 'SUPERSEDED');
  let shown = all;
  let lines = diagram(route, shown);
  for (let most = 500; most >= 1 && !canBeDrawn(lines); most *= 0.8) {
    shown = route.unfinishedFreeFirst().slice(0, most);
    lines = diagram(route, shown);
  }
  const caveat = shown === all ? [] : [`Only ${shown.length} of the ${all.length} tickets fit in a diagram.`, ''];
  return ['```mermaid', 'flowchart LR', ...lines.map((line) => `  ${line}`), '```', '', ...caveat].join('\n');
}
