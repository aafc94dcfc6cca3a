import { useRef, useState } from 'preact/hooks';
import type { FieldErrors } from '../../src/model/closing-gate';
import type { Outcome } from '../../src/model/outcome';
import type { Draft, FromTicket, TicketView, ToTicket } from '../../src/pages/ticket';
import { host, useHostMessages } from '../shared/host';
import { send } from './send';

export interface Session {
  view?: TicketView;
  problem?: string;
  draft: Draft;
  /** The last refusal, and the request that met it. */
  refusal?: { of?: FromTicket['type']; message: string; fields: FieldErrors };
  result?: Extract<ToTicket, { type: 'done' }>['result'];
  /** The request that has not been answered yet. */
  pending?: FromTicket;
}

export interface SessionActions {
  changeDraft: (changes: Partial<Draft>) => void;
  /** Puts this form on show, keeping what was typed in the others. */
  showOutcome: (outcome: Outcome, more?: Partial<Draft>) => void;
  startEditing: () => void;
  submit: (request: FromTicket) => void;
}

/** The page's state. The draft is the page's to change and the extension's to keep; all else comes from the tracker. */
export function useSession(): Session & SessionActions {
  const [shown, setShown] = useState<Session>({ draft: { outcomes: [] } });
  // Messages and key strokes can come faster than renders.
  const latest = useRef(shown);
  const hasStoredDraft = useRef(false);
  const update = (changes: Partial<Session>) => {
    setShown((latest.current = { ...latest.current, ...changes }));
  };
  const changeDraft = (changes: Partial<Draft>) => {
    update({ draft: { ...latest.current.draft, ...changes } });
    send({ type: 'draft', draft: latest.current.draft });
  };
  const showOutcome = (outcome: Outcome, more?: Partial<Draft>) => {
    const { draft, view, refusal } = latest.current;
    const before = draft.outcomes.at(-1);
    const isUntouched = ([name]: [string, string]) =>
      JSON.stringify(before?.[name as keyof Outcome]) === JSON.stringify(outcome[name as keyof Outcome]);
    const fields = Object.fromEntries(Object.entries(refusal?.fields ?? {}).filter(isUntouched));
    const stillApplies = refusal && before?.kind === outcome.kind && Object.keys(fields).length > 0;
    update({ refusal: stillApplies ? { ...refusal, fields } : undefined });
    const answering = draft.answering ?? (view && { type: view.ticket.type, question: view.ticket.question });
    changeDraft({
      outcomes: [...draft.outcomes.filter(({ kind }) => kind !== outcome.kind), outcome],
      answering,
      ...more,
    });
  };
  const startEditing = () => {
    const { view, draft } = latest.current;
    if (!view) return;
    const { title, question, type, mode, blockedBy } = view.ticket;
    const from = { title, question, type, mode, blockedBy };
    changeDraft({ editing: draft.editing ?? { from, to: from } });
  };
  const submit = (request: FromTicket) => {
    if (latest.current.pending) return;
    update({ pending: request, refusal: undefined, result: undefined });
    send(request);
  };

  useHostMessages((message: ToTicket) => {
    const { draft, pending, result, view } = latest.current;
    if (message.type === 'show') {
      // A change to the map can arrive before the stored draft, which would then replace whatever had been typed.
      hasStoredDraft.current ||= message.draft !== undefined;
      if (!hasStoredDraft.current) return;
      const workResumed = message.view?.standing === 'mine' && view?.standing !== 'mine';
      update({
        view: message.view,
        problem: message.problem,
        draft: message.draft ?? draft,
        result: workResumed ? undefined : result,
      });
      if (message.view) host.setState({ map: message.view.map.location, handle: message.view.ticket.handle });
    } else if (message.type === 'edit') startEditing();
    else if (message.type === 'packet') showOutcome(message.outcome);
    else if (message.type === 'done') update({ draft: message.draft, result: message.result, pending: undefined });
    else {
      // A proposal that falls short of the gate opens in the form, where it can be completed.
      if (pending?.type === 'conclude' && Object.keys(message.fields).length > 0)
        showOutcome(pending.outcome, { proposal: pending.proposal });
      update({ refusal: { ...message, of: pending?.type ?? 'conclude' }, pending: undefined });
    }
  });
  return { ...shown, changeDraft, showOutcome, startEditing, submit };
}

export type Page = Session & SessionActions & { view: TicketView };
