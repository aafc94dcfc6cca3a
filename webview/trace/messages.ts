import { z } from 'zod';

export const traceMessages = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('open'), handle: z.string(), line: z.number().int().positive().optional() }),
  z.object({ type: z.literal('act'), gap: z.string(), action: z.number().int().nonnegative() }),
  z.object({ type: z.literal('exempt'), decision: z.string(), from: z.enum(['spec', 'tickets']), undo: z.boolean() }),
  z.object({ type: z.literal('run'), command: z.enum(['showBrief', 'writeSpec', 'cutIntoTickets']) }),
]);
export type FromTrace = z.infer<typeof traceMessages>;

/** A ticket opens in its editor, unless a line is given. */
export interface Place {
  label: string;
  handle: string;
  line?: number;
  isStale?: boolean;
  isDone?: boolean;
}

export interface GapView {
  /** Identifies the finding. */
  key: string;
  isNote: boolean;
  place: Place;
  message: string;
  actions: string[];
}

export interface DecisionRow {
  handle: string;
  place: Place;
  gist: string;
  isInDoubt: boolean;
  inSpec: Place[];
  absentConstraints: number;
  inTickets: Place[];
  needsNoSpec: boolean;
  needsNoTicket: boolean;
}

export type TraceView =
  | { error: string }
  | {
      map: string;
      title: string;
      caveat: string;
      notes: string[];
      hasMap: boolean;
      hasSpec: boolean;
      hasTickets: boolean;
      canChange: boolean;
      gaps: GapView[];
      decisions: DecisionRow[];
    };
