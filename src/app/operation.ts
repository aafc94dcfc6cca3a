import { requireStorable } from '../format/write/protect';
import type { Actor } from '../model/closing-gate';
import type { Effort } from '../model/effort';
import { whyMapIsClosed } from '../model/eligibility';
import { Blocked, refusal } from '../model/errors';
import { Route } from '../model/route';
import { hasMap } from '../model/spec';
import type { Completion } from './completion';
import type { Tracker, TrackerWriter } from './tracker';

/** Why an operation may not run. With a `wish`, an agent may go ahead once the person has agreed to those words. */
export type Objection = { refused: string; field?: string } | { needsPerson: string; wish?: string };

/** What an operation has while it holds the lock. `route` is the reading that its rule passed. */
export interface Work {
  tracker: Tracker;
  writer: TrackerWriter;
  route: Route;
  actor: Actor;
}

/** One thing that can be done to a map: its input, its rule and its effect. */
export interface Operation<Input, Output extends Completion = Completion> {
  /** A superseded map, or one with an interrupted change, takes no operation unless this says so. */
  worksOnClosedMap?(effort: Effort): boolean;
  /** It is about the map itself, so a spec with no map does not take it. */
  needsMap?: true;
  /** Menus ask this with what they know so far, and `execute` asks it again under the lock. */
  check?(route: Route, actor: Actor, input: Partial<Input>): Objection | undefined;
  run(work: Work, input: Input): Promise<Output>;
}

export class NeedsPerson extends Blocked {
  constructor(
    message: string,
    readonly wish: string | undefined,
  ) {
    super(message);
  }
}

export function refusedIf(why: string | false | undefined, field?: string): Objection | undefined {
  return why ? { refused: why, field } : undefined;
}

export function noMapFor({ title }: Effort): string {
  return `“${title}” is a spec with no map, and this needs a map. Wayfinder adds nothing to a spec.`;
}

export function objectionTo<Input>(
  operation: Operation<Input>,
  route: Route,
  actor: Actor,
  input: Partial<Input>,
): Objection | undefined {
  const closed = operation.worksOnClosedMap?.(route.effort) ? undefined : whyMapIsClosed(route.effort);
  const mapless = operation.needsMap && !hasMap(route.effort) && noMapFor(route.effort);
  const objection = refusedIf(closed ?? mapless) ?? operation.check?.(route, actor, input);
  if (!objection || 'refused' in objection) return objection;
  const isAgreed = objection.wish !== undefined && objection.wish === actor.agreedTo;
  return actor.kind === 'person' || isAgreed ? undefined : objection;
}

/** Whether a menu should offer it to the user. */
export function isOffered<Input>(operation: Operation<Input>, route: Route, input: Partial<Input> = {}): boolean {
  return !route.effort.isReadOnly && !objectionTo(operation, route, { kind: 'person', name: '' }, input);
}

/** The only way in, for the editor, the command line and MCP alike. */
export function execute<Input, Output extends Completion>(
  tracker: Tracker,
  actor: Actor,
  operation: Operation<Input, Output>,
  input: Input,
): Promise<Output> {
  return tracker.change((writer) => executeLocked({ tracker, writer, actor }, operation, input));
}

/** For an operation that is made of others. */
export async function executeLocked<Input, Output extends Completion>(
  work: Omit<Work, 'route'>,
  operation: Operation<Input, Output>,
  input: Input,
): Promise<Output> {
  requireStorable(input);
  const route = new Route(await work.writer.read());
  const objection = objectionTo(operation, route, work.actor, input);
  if (!objection) return operation.run({ ...work, route }, input);
  if ('needsPerson' in objection) throw new NeedsPerson(objection.needsPerson, objection.wish);
  throw objection.field ? refusal(objection.field, objection.refused) : new Blocked(objection.refused);
}
