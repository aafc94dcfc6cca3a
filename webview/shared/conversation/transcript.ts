/** Folds an agent's events and the person's replies into the entries that a page shows, oldest first. */
import type { AgentEvent, Exchange } from '../../../src/model/conversation';

type Of<Type extends AgentEvent['type']> = Extract<AgentEvent, { type: Type }>;

export type Entry = { key: string; at: number } & (
  | { kind: 'message'; text: string }
  | { kind: 'tool'; title: string; state: Of<'tool'>['state'] | 'cut-short'; detail?: string }
  | { kind: 'permission'; title: string; isAllowed?: boolean }
  | { kind: 'turn-end'; tookMs?: number; usage?: Of<'usage'>; failure?: string }
  | { kind: 'exchange'; exchange: Exchange }
);

function entriesOf(events: readonly AgentEvent[], isRunning: boolean): Entry[] {
  const entries = new Map<string, Entry>();
  const [starts, usages] = [new Map<string, number>(), new Map<string, Of<'usage'>>()];
  const lastTurn = events.at(-1)?.turn;
  let message: { name: string; entry: Extract<Entry, { kind: 'message' }> } | undefined;
  for (const event of events) {
    const { turn, at } = event;
    const name = `${turn} ${event.type.replace('-answer', '')} ${'id' in event ? event.id : ''}`;
    const earlier = entries.get(name);
    const place = { key: name, at: earlier?.at ?? at };
    if (event.type === 'turn-start') starts.set(turn, at);
    else if (event.type === 'usage') usages.set(turn, event);
    else if (event.type === 'text') {
      if (message?.name !== name) {
        const key = `${name} ${at} ${entries.size}`;
        message = { name, entry: { kind: 'message', key, at, text: '' } };
        entries.set(key, message.entry);
      }
      message.entry.text += event.text;
    } else if (event.type === 'tool') {
      if (!earlier) message = undefined;
      const state = event.state === 'running' && !(isRunning && turn === lastTurn) ? 'cut-short' : event.state;
      entries.set(name, { ...place, kind: 'tool', title: event.title, detail: event.detail, state });
    } else if (event.type === 'permission') {
      message = undefined;
      entries.set(name, { ...place, kind: 'permission', title: event.title });
    } else if (event.type === 'permission-answer') {
      if (earlier?.kind === 'permission') earlier.isAllowed = event.isAllowed;
    } else {
      const tookMs = starts.has(turn) ? at - (starts.get(turn) ?? at) : undefined;
      entries.set(name, { ...place, kind: 'turn-end', tookMs, usage: usages.get(turn), failure: event.failure });
    }
  }
  return [...entries.values()];
}

/** An open question is not among them, since the page shows it apart. */
export function transcriptOf(
  events: readonly AgentEvent[],
  exchanges: readonly Exchange[],
  { hasEarlier, isRunning }: { hasEarlier: boolean; isRunning: boolean },
): Entry[] {
  const since = hasEarlier ? (events[0]?.at ?? 0) : 0;
  const replies = exchanges.flatMap((exchange): Entry[] =>
    exchange.reply && exchange.reply.at >= since
      ? [{ kind: 'exchange', key: exchange.id, at: exchange.reply.at, exchange }]
      : [],
  );
  return [...entriesOf(events, isRunning), ...replies].sort((a, b) => a.at - b.at);
}

export function describeDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  return seconds < 3600 ? `${Math.floor(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function describeUsage({ inputTokens, outputTokens, costUsd }: Partial<Of<'usage'>> = {}): string[] {
  const tokens = (inputTokens ?? 0) + (outputTokens ?? 0);
  return [
    ...(tokens > 0 ? [`${tokens.toLocaleString('en')} tokens`] : []),
    ...(costUsd ? [`$${costUsd.toFixed(costUsd < 0.01 ? 4 : 2)}`] : []),
  ];
}
