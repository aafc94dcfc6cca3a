import { staleCitationsIn } from '../../app/trace/trace';
import { gistOf } from '../../format/read/gist';
import type { Assessment } from '../../model/assessment';
import type { MapEntry } from '../../model/effort';
import type { Action, Condition } from '../../model/exit-gate';
import { describeNext, isFinishing } from '../../model/finishing';
import { describeStanding, GROUP_TITLES, groupOf, groupTickets, type AwaitsUser, type Group } from '../../model/groups';
import { iconOf } from '../../model/icons';
import { hasMap, isBuild } from '../../model/spec';
import { isFinished, type Ticket } from '../../model/ticket';
import { shorten } from '../../model/words';
import { commandOfStep } from '../actions';
import type { App } from '../app';
import { PROPOSAL_WAITS } from '../../dispatch/needs';
import { commandFor, needRow } from '../dispatch/needs-you';
import { bindingTraits, describeBinding, type UserNeed } from '../dispatch/state';
import type { OpenMap } from '../maps';
import { pagedRows, type Row } from './row';
import { specRows, stepAfterPlanning } from './spec-rows';
import { ticketTooltip, tooltip } from './tooltips';
import { gateTraits, ticketTraits, whileChangeable } from './traits';

const LONGEST_OPEN_GROUP = 40;
const GROUP_COLORS: Partial<Record<Group, string>> = {
  needsYou: 'list.warningForeground',
  frontier: 'charts.blue',
  decided: 'testing.iconPassed',
};

/** The rows under one map. */
export class MapRows {
  private readonly awaitsUser: AwaitsUser;

  /** Children are built later, and must come from the same reading as their parent. */
  constructor(
    private readonly app: App,
    private readonly map: OpenMap,
    private readonly assessment: Assessment,
  ) {
    this.awaitsUser = app.claims.awaitingUserIn(map);
  }

  all(): Row[] {
    const { effort, route } = this.assessment;
    const groups = this.app.claims.groupsIn(this.map, route);
    const withNoTicket = this.app.dispatch.needsIn(this.map).filter(({ handle }) => !route.ticket(handle));
    const tickets = (group: Group, expanded: boolean, more: MapEntry[] = []) =>
      this.group(group, GROUP_TITLES[group], expanded, [...groups[group], ...more], (item) =>
        'handle' in item ? this.ticket(item) : this.entry(item, group === 'decided' ? 'note' : 'close'),
      );
    const isAboutTicket = (entry: MapEntry) => groups.outOfScope.some(({ handle }) => entry.text.includes(handle));
    const mapDecisions = effort.index.filter((entry) => entry.isMapDecision);
    const exclusions = effort.outOfScope.filter((entry) => !isAboutTicket(entry));
    return [
      this.next(),
      ...(hasMap(effort) ? [this.destination()] : []),
      ...this.group<Ticket | UserNeed>(
        'needsYou',
        GROUP_TITLES.needsYou,
        true,
        [...groups.needsYou, ...withNoTicket],
        (item) => ('why' in item ? needRow(item) : this.ticket(item)),
      ),
      ...tickets('frontier', true),
      ...tickets('inProgress', true),
      ...tickets('waiting', true),
      ...this.group('fog', 'Fog', true, effort.fog, (entry) => this.fog(entry)),
      ...specRows(this.assessment, (key) => this.at(key)),
      ...this.builds(groups.needsYou),
      ...tickets('decided', false, mapDecisions),
      ...tickets('outOfScope', false, exclusions),
      ...tickets('superseded', false),
      ...(hasMap(effort) ? [this.gate()] : []),
    ];
  }

  private gate(): Row {
    const conditions = Object.values(this.assessment.gate);
    return {
      ...this.at('gate'),
      label: 'Exit gate',
      description: `${conditions.filter(({ met }) => met).length} of 5`,
      traits: gateTraits(this.assessment),
      children: () => conditions.map((condition) => this.condition(condition)),
    };
  }

  /** Those that can be worked come first, and those that are done last. */
  private builds(listedAbove: Ticket[]): Row[] {
    const { route, effort } = this.assessment;
    const rest = effort.builds.filter((ticket) => !listedAbove.includes(ticket));
    const { needsYou, inProgress, frontier, ...others } = groupTickets(route, undefined, rest);
    const ordered = [...needsYou, ...inProgress, ...frontier, ...Object.values(others).flat()];
    const done = effort.builds.filter(isFinished).length;
    const rows = this.group('builds', 'Build tickets', done < effort.builds.length, ordered, (one) => this.ticket(one));
    return rows.map((row) => ({ ...row, description: `${done} of ${effort.builds.length} done` }));
  }

  private at(key: string): Pick<Row, 'id' | 'map'> {
    return { id: `${this.map.location} ${key}`, map: this.map.location };
  }

  private group<Item>(key: string, label: string, open: boolean, items: Item[], toRow: (item: Item) => Row): Row[] {
    if (items.length === 0) return [];
    const expanded = open && items.length <= LONGEST_OPEN_GROUP;
    const children = () => pagedRows(this.at(key).id, items, toRow);
    const traits = whileChangeable(this.assessment.route, `${key}Group`);
    return [{ ...this.at(key), label, description: String(items.length), traits, expanded, children }];
  }

  next(): Row {
    const { next, route, effort } = this.assessment;
    const later = stepAfterPlanning(this.assessment);
    if (later)
      return { ...this.at('next'), ...later, description: next.message, icon: 'arrow-right', color: 'charts.blue' };
    // A session that waits for the user comes before a ticket that is with someone else.
    const awaited = next.action === 'continue' ? effort.tickets.find(this.awaitsUser) : undefined;
    const handle = isFinishing(this.assessment) ? undefined : next.handle;
    const ticket = awaited ?? (handle === undefined ? undefined : route.ticket(handle));
    const step = ticket && (awaited || next.action === 'advance') ? ticket.title : describeNext(this.assessment);
    const done = next.action === 'none';
    const need = ticket && this.app.dispatch.needAt({ map: this.map.location, handle: ticket.handle });
    return {
      ...this.at('next'),
      handle: ticket?.handle,
      label: done ? step : `Next: ${step}`,
      description: awaited && this.ticket(awaited).description,
      icon: done ? 'check' : 'arrow-right',
      color: 'charts.blue',
      command: need ? commandFor(need) : this.commandFor(next.action, ticket?.handle),
      tooltip: () => tooltip(awaited ? step : next.message, '', [['Question', ticket?.question ?? '']]),
    };
  }

  /** On a map that cannot be written, a step only shows its ticket. */
  private commandFor(action: Action | undefined, handle: string | undefined): string | undefined {
    if (this.assessment.effort.isReadOnly) return handle && 'wayfinder.openTicket';
    return action && commandOfStep(this.assessment, action);
  }

  fog(entry: MapEntry): Row {
    return { ...this.entry(entry, 'cloud'), fog: entry.text, traits: whileChangeable(this.assessment.route, 'fog') };
  }

  private destination(): Row {
    const { effort, gate } = this.assessment;
    const parts: [string, string][] = [
      ['', effort.goal],
      ...effort.scope.map((text): [string, string] => ['Scope', text]),
      ...effort.acceptance.map((text): [string, string] => ['Acceptance', text]),
    ];
    const child = ([label, text]: [string, string], at: number): Row => ({
      ...this.at(`destination ${at}`),
      label: `${label && `${label}: `}${shorten(gistOf(text), 200) || 'Not stated'}`,
      icon: label === 'Scope' ? 'target' : label ? 'checklist' : 'milestone',
      command: 'wayfinder.openSource',
      tooltip: () => tooltip(label || 'Destination', '', [['', text]]),
    });
    return {
      ...this.at('destination'),
      label: 'Destination',
      traits: whileChangeable(this.assessment.route, !gate.boundaries.met && 'unbounded'),
      tooltip: () => tooltip('Destination', '', parts),
      children: () => parts.map(child),
    };
  }

  ticket(ticket: Ticket): Row {
    const { route } = this.assessment;
    const group = groupOf(route, ticket, this.awaitsUser);
    const isAssigned = this.app.claims.unaccountedIn(this.map)(ticket);
    const binding = this.app.dispatch.bindingOf(this.map.location, ticket);
    const need = this.app.dispatch.needAt({ map: this.map.location, handle: ticket.handle });
    const session =
      binding && binding.phase !== 'closed' && !isFinished(ticket)
        ? describeBinding(this.app.dispatch.state, binding, need)
        : (need?.why ?? (ticket.proposal && !isFinished(ticket) && PROPOSAL_WAITS));
    const command = need ? commandFor(need) : 'wayfinder.openTicket';
    const isStale = isBuild(ticket) && staleCitationsIn(route, ticket.handle).length > 0;
    const isInDoubt = isStale || route.isInDoubt(ticket);
    return {
      ...this.at(`ticket ${ticket.handle}`),
      handle: ticket.handle,
      label: ticket.title,
      description: isAssigned
        ? 'assigned to you'
        : session ||
          (isStale && 'a decision has changed') ||
          (isInDoubt && 'in doubt: what it rests on has changed') ||
          describeStanding(route, ticket, Date.now()) ||
          gistOf(ticket.answer || ticket.reason),
      icon: isInDoubt ? 'warning' : iconOf(route, ticket),
      color: route.heldBecause(ticket) ? 'list.errorForeground' : GROUP_COLORS[isInDoubt || need ? 'needsYou' : group],
      traits: [
        'ticket',
        ...whileChangeable(route, isAssigned && 'assigned'),
        ...ticketTraits(route, ticket, group),
        ...(binding ? bindingTraits(binding) : []),
        command === 'wayfinder.recoverBinding' && 'stuck',
      ],
      command,
      tooltip: () => ticketTooltip(route, ticket),
    };
  }

  private entry({ title, text, line }: MapEntry, icon: string): Row {
    return {
      ...this.at(`line ${line}`),
      line,
      label: title,
      icon,
      command: 'wayfinder.openSource',
      tooltip: () => tooltip(title, '', [['', text === title ? '' : text]]),
    };
  }

  condition({ condition, title, met, reason, action, handle }: Condition): Row {
    return {
      ...this.at(`condition ${condition}`),
      handle,
      label: title,
      description: met ? undefined : reason,
      icon: met ? 'pass' : 'circle-large-outline',
      color: met ? 'testing.iconPassed' : undefined,
      command: this.commandFor(action, handle),
      tooltip: () => tooltip(title, reason, []),
    };
  }
}
