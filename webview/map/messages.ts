import { z } from 'zod';
import type { Group } from '../../src/model/groups';

export const mapMessages = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('open'), handle: z.string() }),
  z.object({ type: z.literal('open-fog'), line: z.number().int().positive() }),
  z.object({ type: z.literal('open-spec') }),
  z.object({ type: z.literal('next') }),
  z.object({ type: z.literal('meet'), condition: z.number() }),
  z.object({ type: z.literal('copy-mermaid') }),
]);
export type FromMap = z.infer<typeof mapMessages>;

export interface Card {
  handle: string;
  id: string;
  title: string;
  type: string;
  group: Group;
  icon: string;
  /** Who holds it, its session's state, what it waits for, or its answer. */
  standing: string;
  isHeld: boolean;
  /** A build ticket stands beyond the spec, whatever its group. */
  isBuild: boolean;
  blockers: string[];
  /** The words that its menu's entries match. */
  traits: string;
}

export interface MapPicture {
  location: string;
  title: string;
  next: string;
  hasNext: boolean;
  /** Absent for a spec with no map. */
  destination?: string;
  spec?: { handle: string; title: string; standing: string; traits: string };
  cards: Card[];
  fog: { title: string; text: string; line: number; traits: string }[];
  gate: { condition: number; title: string; met: boolean; reason: string; hasAction: boolean }[];
  /** What has been left out, or may be out of date. */
  caveat: string;
}

export type ToMap = MapPicture | { error: string };
