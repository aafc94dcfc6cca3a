/** A ticket's column follows from its state, so only the order within a column is chosen, to keep edges short. */
import type { Card, MapPicture } from './messages';

export const CARD = { width: 208, height: 88 };
export const STEP = { x: CARD.width + 56, y: CARD.height + 18 };
export const DESTINATION = { width: 248, height: 320 };
const GAP = STEP.x - CARD.width;

export interface Placed extends Point {
  card: Card;
}

export interface Layout {
  placed: Map<string, Placed>;
  headings: { title: string; x: number }[];
  /** The work that can be done now starts at 0, so it stays where it is as the decided part grows to its left. */
  left: number;
  right: number;
  height: number;
  /** In the order of the picture's fog. */
  fog: Point[];
  destination?: Point;
  spec?: Point;
}

export interface Point {
  x: number;
  y: number;
}

export const isBehind = ({ group }: Card) => group === 'decided' || group === 'outOfScope' || group === 'superseded';

/** Cards by how many of the others stand before them. A cycle is cut where it closes. */
function waves(cards: Card[]): Card[][] {
  const byHandle = new Map(cards.map((card) => [card.handle, card]));
  const depths = new Map<Card, number>();
  const depthOf = (card: Card): number => {
    if (!depths.has(card)) {
      depths.set(card, -1);
      const blockers = card.blockers.flatMap((handle) => byHandle.get(handle) ?? []);
      depths.set(card, Math.max(-1, ...blockers.map(depthOf)) + 1);
    }
    return depths.get(card) ?? 0;
  };
  const result: Card[][] = [];
  for (const card of cards) (result[depthOf(card)] ??= []).push(card);
  return result;
}

/** From left to right: the planning tickets, the fog, the destination, the spec and its build tickets. */
export function layOut(all: Card[], { fog = [], destination, spec }: Partial<MapPicture> = {}): Layout {
  const cards = all.filter(({ isBuild }) => !isBuild);
  const rows = Math.max(6, Math.ceil(Math.sqrt(all.length) * 2));
  const lanesOf = (columns: Card[][]) => columns.reduce((sum, { length }) => sum + Math.ceil(length / rows), 0);
  const now = (['needsYou', 'frontier', 'inProgress'] as const).flatMap((group) =>
    cards.filter((card) => card.group === group),
  );
  const decided = waves(cards.filter(isBehind));
  const left = -lanesOf(decided) * STEP.x;
  const layout: Layout = { placed: new Map(), headings: [], left, right: left, height: 0, fog: [] };
  const heightOfBlockers = ({ blockers }: Card) => {
    const heights = blockers.flatMap((handle) => layout.placed.get(handle)?.y ?? []);
    return heights.length > 0 ? heights.reduce((sum, y) => sum + y) / heights.length : Number.MAX_SAFE_INTEGER;
  };
  const placeColumn = (count: number, { width, height } = CARD): Point[] => {
    const points = Array.from({ length: count }, (_, at) => ({
      x: layout.right + Math.floor(at / rows) * STEP.x,
      y: (at % rows) * STEP.y,
    }));
    layout.height = Math.max(layout.height, (Math.min(count, rows) - 1) * STEP.y + height);
    layout.right += Math.ceil(count / rows) * (width + GAP);
    return points;
  };
  const placeStage = (title: string, count: number, size = CARD) => {
    if (count === 0) return [];
    layout.headings.push({ title, x: layout.right });
    return placeColumn(count, size);
  };
  const placeCards = (title: string, columns: Card[][]) => {
    if (columns.length > 0) layout.headings.push({ title, x: layout.right });
    for (const column of columns) {
      if (column !== now) column.sort((a, b) => heightOfBlockers(a) - heightOfBlockers(b));
      const points = placeColumn(column.length);
      for (const [at, card] of column.entries()) layout.placed.set(card.handle, { card, x: 0, y: 0, ...points[at] });
    }
  };
  placeCards('Decided', decided);
  placeCards('Now', now.length > 0 ? [now] : []);
  placeCards('Waiting', waves(cards.filter(({ group }) => group === 'waiting')));
  layout.fog = placeStage('Fog', fog.length);
  [layout.destination] = placeStage('Destination', destination === undefined ? 0 : 1, DESTINATION);
  [layout.spec] = placeStage('Spec', spec ? 1 : 0);
  placeCards('Build', waves(all.filter(({ isBuild }) => isBuild)));
  layout.right = Math.max(left + CARD.width, layout.right - GAP);
  return layout;
}

export function edgePath(from: Point, to: Point): string {
  const [x1, y1, x2, y2] = [from.x + CARD.width, from.y + CARD.height / 2, to.x - 2, to.y + CARD.height / 2];
  if (to.x - from.x === STEP.x) return `M${x1} ${y1}C${x1 + 36} ${y1} ${x2 - 36} ${y2} ${x2} ${y2}`;
  // Any other edge would pass behind cards and seem to join them, so it takes the gap beside its target's row.
  const gap = to.y + (from.y > to.y ? STEP.y : 0) - (STEP.y - CARD.height) / 2;
  const [leave, arrive] = x2 > x1 ? [x1 + 48, x2 - 48] : [x1, x2];
  return `M${x1} ${y1}C${x1 + 28} ${y1} ${x1 + 20} ${gap} ${leave} ${gap}H${arrive}C${x2 - 20} ${gap} ${x2 - 32} ${y2} ${x2} ${y2}`;
}
