import { formatBoundary, MAP_HEADINGS } from '../../format/write/map-edits';
import { protect, requireStorable } from '../../format/write/protect';
import { bullets, decisionRecord, paragraphs } from '../../format/write/records';
import { escapeInline, formatLink } from '../../markdown/inline';
import type { AcceptedDecision, ChartInput } from '../../model/chart-input';
import { digestOf } from '../../model/digest';
import type { Effort } from '../../model/effort';
import { refusal, required } from '../../model/errors';
import { inDependencyOrder, LONGEST_TITLE, unusedTitle, type Plan } from '../../model/plan';
import { oneLine, shorten, titleKey } from '../../model/words';
import { locateHandle } from '../../system/handles';
import type { Completion } from '../completion';
import { checkEntries, checkSection } from '../map-entries';
import { execute, type Operation } from '../operation';
import { pendingPlan } from '../pending-plan';
import { finishPlan, formatPlan, type Progress } from '../plans';
import { timestamp } from '../timestamp';
import type { MapHome, NewMap, Tracker } from '../tracker';

/** Checks the input, and works out everything that charting will write. It writes nothing. */
export async function prepareChart(home: MapHome, input: ChartInput): Promise<NewMap> {
  requireStorable(input);
  const title = oneLine(required('name', input.name, 'The map needs a name.'));
  if (title.length > LONGEST_TITLE) throw refusal('name', `A name has at most ${LONGEST_TITLE} characters.`);
  required('destination', input.destination, 'Say where this effort ends.');
  checkSection('destination', input.destination);
  checkSection('notes', input.notes);
  checkEntries(input);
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
      references.push(formatReference(decision, home.linkToFile(name, found.path)));
    else if (/^https?:\/\//.test(handle)) references.push(formatReference(decision, handle));
    else if (decision.value.trim() !== '') imported.push(importDecision(decision, acceptor, titles));
    else if (Object.values(decision).some((text) => text.trim() !== '')) {
      const message = `${handle && `“${handle}” is not a record in this project. `}Give the value that was accepted, or remove this decision.`;
      throw refusal(`decisions.${at}.value`, message);
    }
  }
  return { references, imported };
}

/** The record may not say all that was given with it, so the index keeps that too. */
function formatReference(
  { title, handle, value, rationale, constraints, owner, time }: AcceptedDecision,
  target: string,
): string {
  const link = formatLink(title.trim() || handle, target);
  const details = Object.entries({
    Rationale: rationale,
    Constraints: constraints,
    'Decided by': owner,
    'Decided at': time,
  })
    .filter(([, text]) => text.trim() !== '')
    .map(([label, text]) => `  - ${label}: ${escapeInline(text)}`);
  return [value.trim() ? `- ${link} — ${escapeInline(value)}` : `- ${link}`, ...details].join('\n');
}

function importDecision(decision: AcceptedDecision, acceptor: string, titles: Set<string>): Plan['tickets'][number] {
  const title = unusedTitle(shorten(decision.title || decision.value, 80), titles);
  titles.add(titleKey(title));
  const source = {
    ...decision,
    owner: decision.owner || acceptor,
    evidence: decision.handle,
    rejected_alternatives: [],
  };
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
  return { ...(await execute(tracker, { kind: 'agent', name: '' }, finishChart, { map, progress })), tracker };
}

/** Anyone may chart, so it does not matter who the actor is. */
const finishChart: Operation<{ map: NewMap; progress?: Progress }> = {
  worksOnClosedMap: () => true,
  async run({ tracker, writer, route: { effort } }, { map, progress }) {
    const plan = pendingChart(effort, map);
    if (!plan) {
      const message = `There is already a map at ${tracker.location}. ${effort.status === 'CHARTING' ? 'Reconcile it to finish its chart, or choose' : 'Choose'} another name.`;
      throw refusal('name', message);
    }
    const created = await finishPlan(writer, plan, progress);
    return { outcome: 'MAP_READY', message: `“${map.title}” is charted.`, created };
  },
};
