import { formatBoundary, MAP_HEADINGS } from '../format/map-edits';
import { protect } from '../format/protect';
import { bullets, decisionRecord, paragraphs } from '../format/records';
import { escapeInline, formatLink } from '../markdown/inline';
import type { AcceptedDecision, ChartInput } from '../model/chart-input';
import { digestOf } from '../model/digest';
import type { Effort } from '../model/effort';
import { refusal, required } from '../model/errors';
import { inDependencyOrder, LONGEST_TITLE, titleKey, unusedTitle, type Plan } from '../model/plan';
import { oneLine, shorten } from '../model/words';
import { locateHandle } from '../system/handles';
import type { Completion } from './completion';
import { finishPlan, formatPlan, pendingPlan, type Progress } from './plans';
import { timestamp } from './timestamp';
import type { MapHome, NewMap, Tracker } from './tracker';

/** Checks the input, and works out everything that charting will write. It writes nothing. */
export async function prepareChart(home: MapHome, input: ChartInput): Promise<NewMap> {
  const title = oneLine(required('name', input.name, 'The map needs a name.'));
  if (title.length > LONGEST_TITLE) throw refusal('name', `A name has at most ${LONGEST_TITLE} characters.`);
  required('destination', input.destination, 'Say where this effort ends.');
  const asked = inDependencyOrder(input.tickets, () => false);
  const { references, imported } = await sortDecisions(home, input);
  const plan: Plan = { tickets: [...imported, ...asked], purpose: { kind: 'chart', digest: digestOf(input) } };

  const boundary = (label: 'Scope' | 'Acceptance', entries: string[]) => {
    const given = entries.filter((entry) => entry.trim() !== '');
    return given.length > 0 && formatBoundary(label, given);
  };
  const sections: Record<keyof typeof MAP_HEADINGS, string> = {
    destination: paragraphs(
      protect(input.destination),
      boundary('Scope', input.scope),
      boundary('Acceptance', input.acceptance),
    ),
    authority: [
      ...(input.acceptor.trim() ? [`- Product acceptor: ${escapeInline(input.acceptor)}`] : []),
      `- Backend: ${home.description}`,
      '- Mutation boundary: this map and its tickets. It authorises no implementation.',
    ].join('\n'),
    notes: protect(input.notes),
    decisions: references.join('\n'),
    fog: bullets(input.fog),
    outOfScope: bullets(input.outOfScope),
    handoff: '',
    chartPlan: formatPlan(plan),
  };
  const body = Object.entries(MAP_HEADINGS).map(([name, heading]) =>
    paragraphs(`## ${heading}`, sections[name as keyof typeof sections]),
  );
  return { title, header: { status: 'CHARTING', updated: timestamp() }, body: `${paragraphs(...body)}\n`, plan };
}

/** A decision with a durable record is referenced; any other gets a resolved ticket of its own. */
async function sortDecisions(home: MapHome, { name, decisions, tickets, acceptor }: ChartInput) {
  const references: string[] = [];
  const imported: Plan['tickets'] = [];
  const titles = new Set(tickets.map(({ title }) => titleKey(title)));
  for (const [at, decision] of decisions.entries()) {
    const handle = decision.handle.trim();
    const found = handle === '' ? undefined : await locateHandle(handle, [home.checkout]);
    if (found?.kind === 'file' && found.canonical)
      references.push(`- ${formatLink(decision.title || handle, home.linkToFile(name, found.path))}`);
    else if (/^https?:\/\//.test(handle)) references.push(`- ${formatLink(decision.title || handle, handle)}`);
    else if (decision.value.trim() !== '') imported.push(importDecision(decision, acceptor, titles));
    else if (handle !== '' || decision.title.trim() !== '' || decision.rationale.trim() !== '') {
      const message = `${handle && `“${handle}” is not a record in this project. `}Give the value that was accepted, or remove this decision.`;
      throw refusal(`decisions.${at}.value`, message);
    }
  }
  return { references, imported };
}

function importDecision(decision: AcceptedDecision, acceptor: string, titles: Set<string>): Plan['tickets'][number] {
  const title = unusedTitle(shorten(decision.title || decision.value, 80), titles);
  titles.add(titleKey(title));
  const source = { ...decision, owner: decision.owner || acceptor, evidence: '', rejected_alternatives: [] };
  const question = decision.title || 'Accepted before this map was charted.';
  return {
    title,
    question,
    type: 'DECISION',
    blockers: [],
    resolved: decisionRecord(source, decision.time || `before ${timestamp()}`),
  };
}

/** The plan that a map still holds, if it is this very chart's. */
export function pendingChart(effort: Effort, map: NewMap): Plan | undefined {
  const plan = pendingPlan(effort);
  return JSON.stringify(plan?.purpose) === JSON.stringify(map.plan.purpose) ? plan : undefined;
}

/** The map with its plan, then the tickets, blockers first, and the index last. It claims nothing. */
export async function chart(
  home: MapHome,
  map: NewMap,
  progress?: Progress,
): Promise<Completion & { tracker: Tracker }> {
  const tracker = await home.findOrCreate(map);
  return tracker.change(async (writer) => {
    const effort = await writer.read();
    const plan = pendingChart(effort, map);
    if (!plan) {
      const message = `There is already a map at ${tracker.location}. ${effort.status === 'CHARTING' ? 'Reconcile it to finish its chart, or choose' : 'Choose'} another name.`;
      throw refusal('name', message);
    }
    const created = await finishPlan(writer, plan, progress);
    return { outcome: 'MAP_READY', message: `“${map.title}” is charted.`, created, tracker };
  });
}
