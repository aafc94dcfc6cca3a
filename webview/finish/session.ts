import { useEffect, useState } from 'preact/hooks';
import { changesSince, type ShownRoute, type Statement, type Statements } from '../../src/model/shown-route';
import type { KnownType } from '../../src/model/ticket';
import { entriesIn } from '../shared/controls';
import { host, useHostMessages } from '../shared/host';
import type { FinishView, FromFinish, Reply, Request, ToFinish } from './messages';

export interface FogDraft {
  way?: 'ticket' | 'drop' | 'rule-out';
  title?: string;
  kind?: KnownType;
  reason?: string;
}

/** What the editor keeps while the page is hidden, and across a reload. */
interface Draft {
  /** The route that the person was first shown, or has read again since. */
  seen?: ShownRoute;
  texts?: Partial<Record<Statement, string>>;
  isComplete?: boolean;
  /** By the fog's text. */
  fog?: Record<string, FogDraft>;
  /** The follow-ups that are ticked, each as its ticket's handle and its words. */
  ticked?: string[];
}

export interface Page {
  view: FinishView;
  draft: Draft;
  changeDraft: (change: Draft) => void;
  /** The request that has no reply yet. */
  pending?: Request;
  refused?: NonNullable<Reply['refusal']> & { request?: Request };
  request: (request: Request) => void;
}

export const sending = (message: FromFinish) => () => {
  host.postMessage(message);
};

export const linkOpener = (from: string) => (target: string) => {
  host.postMessage({ type: 'open-link', from, target } satisfies FromFinish);
};

export function textOf({ view, draft }: Page, name: Statement): string {
  return draft.texts?.[name] ?? (name === 'acceptor' ? (view.user ?? '') : '');
}

export function typedIn(page: Page, names: Statement[]): Statements {
  const entriesOf = (name: Statement) =>
    name === 'destination' ? [textOf(page, name).trim()].filter(Boolean) : entriesIn(textOf(page, name));
  return Object.fromEntries(names.map((name) => [name, entriesOf(name)]));
}

/** What was typed for a statement, apart from a “none”, which any entry outdates. */
export function entriesTyped(page: Page, name: Statement): string[] {
  const entries = page.draft.texts?.[name] === undefined ? [] : (typedIn(page, [name])[name] ?? []);
  return entries.filter((entry) => !/^none\.?$/i.test(entry));
}

/** While a request runs, the map shows its changes before the reply says that they are the person's own. */
export function unreadChanges(page: Page): string[] {
  const { view, draft, pending } = page;
  if (!draft.seen || pending) return [];
  return changesSince(draft.seen, view.shown, typedIn(page, Object.keys(view.stated) as Statement[]));
}

/** A part that someone else had changed first stays unread. */
function withOwnChanges(seen: ShownRoute, own: Reply['own']): ShownRoute {
  const parts = new Map(Object.entries(seen));
  for (const { key, before, after } of own) {
    if (seen[key]?.state !== before?.state) continue;
    if (after) parts.set(key, after);
    else parts.delete(key);
  }
  return Object.fromEntries(parts);
}

export function usePage(): { page?: Page; error?: string } {
  const [shown, show] = useState<{ view?: FinishView; error?: string }>({});
  const [draft, setDraft] = useState<Draft>(() => (host.getState() as { draft?: Draft } | undefined)?.draft ?? {});
  const [exchange, setExchange] = useState<Pick<Page, 'pending' | 'refused'>>({});
  useHostMessages((message: ToFinish) => {
    if ('error' in message) {
      show(message);
      setExchange({});
    } else if ('view' in message) {
      show((old) => (JSON.stringify(old) === JSON.stringify(message) ? old : message));
      setDraft((old) => (message.view.ended ? {} : { ...old, seen: old.seen ?? message.view.shown }));
    } else {
      const { own, refusal } = message.reply;
      setDraft((old) => ({ ...old, seen: old.seen && withOwnChanges(old.seen, own) }));
      setExchange(({ pending }) => ({ refused: refusal && { ...refusal, request: pending } }));
    }
  });
  const { view, error } = shown;
  useEffect(() => {
    if (view) host.setState({ map: view.location, draft });
  }, [view?.location, draft]);
  if (!view) return { error };
  const changeDraft = (change: Draft) => {
    setDraft((old) => ({ ...old, ...change }));
    setExchange(({ pending }) => ({ pending }));
  };
  const request = (pending: Request) => {
    setExchange({ pending });
    host.postMessage(pending);
  };
  return { page: { view, draft, changeDraft, request, ...exchange } };
}
