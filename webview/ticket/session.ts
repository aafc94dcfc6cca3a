import { useRef, useState } from 'preact/hooks';
import type { FieldErrors } from '../../src/model/closing-gate';
import { commentKey } from '../../src/model/discussion';
import type { Outcome } from '../../src/model/outcome';
import type { AdvanceResult, Draft, FromTicket, TicketView, ToTicket } from './messages';
import { isAboutConversation, useConversation, type Talking } from '../shared/conversation/use-conversation';
import { host, useHostMessages } from '../shared/host';
import { hasText } from './forms';
import { send } from './send';

export interface Session {
  view?: TicketView;
  problem?: string;
  draft: Draft;
  /** The last refusal, and the request that met it. */
  refusal?: { of?: FromTicket['type']; message: string; fields: FieldErrors };
  result?: AdvanceResult;
  /** The last paste that was taken for a packet, and the field that it was meant for. */
  pasted?: { field: string; text: string };
  /** The request that has not been answered yet. */
  pending?: FromTicket;
}

export interface SessionActions {
  changeDraft: (changes: Partial<Draft>) => void;
  /** Puts this form on show, keeping what was typed in the others. */
  showOutcome: (outcome: Outcome, more?: Partial<Draft>) => void;
  /** The same for a form that is filled from elsewhere. What was typed in it is kept, and can be put back. */
  replaceOutcome: (outcome: Outcome, more?: Partial<Draft>) => void;
  /** With nothing pasted, the packet is on the clipboard. */
  readPacket: (pasted?: Session['pasted']) => void;
  noteCommentsRead: () => void;
  startEditing: () => void;
  submit: (request: FromTicket) => void;
}

const contentOf = (outcome: Outcome) => JSON.stringify(outcome, Object.keys(outcome).sort());

/** The page's state. The draft is the page's to change and the extension's to keep; all else comes from the tracker. */
export function useSession(): Session & SessionActions & { talking: Talking } {
  const talking = useConversation();
  const [shown, setShown] = useState<Session>({ draft: { outcomes: [] } });
  // Messages and key strokes can come faster than renders.
  const latest = useRef(shown);
  const hasStoredDraft = useRef(false);
  const update = (changes: Partial<Session>) => {
    setShown((latest.current = { ...latest.current, ...changes }));
  };
  const changeDraft = (changes: Partial<Draft>) => {
    const { draft, refusal } = latest.current;
    const isRetracted =
      (refusal?.of === 'save' && 'editing' in changes) ||
      (refusal?.of === 'comment' && 'comment' in changes) ||
      (refusal?.of === 'reject' && 'rejection' in changes);
    update({ draft: { ...draft, ...changes }, refusal: isRetracted ? undefined : refusal });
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
      commentsRead: draft.commentsRead ?? (view?.ticket.discussion ?? []).map(commentKey),
      ...more,
    });
  };
  const replaceOutcome = (outcome: Outcome, more?: Partial<Draft>) => {
    const { outcomes, replaced = [] } = latest.current.draft;
    const typed = outcomes.filter((form) => form.kind === outcome.kind && hasText(form));
    const distinct = new Map([...replaced, ...typed].map((form) => [contentOf(form), form]));
    distinct.delete(contentOf(outcome));
    showOutcome(outcome, { ...more, replaced: [...distinct.values()] });
  };
  const readPacket = (pasted?: Session['pasted']) => {
    update({ pasted, refusal: undefined });
    send({ type: 'packet', text: pasted?.text });
  };
  const noteCommentsRead = () => {
    update({ refusal: undefined });
    changeDraft({ commentsRead: latest.current.view?.ticket.discussion?.map(commentKey) });
  };
  const startEditing = () => {
    const { view, draft } = latest.current;
    if (!view) return;
    const { title, question, type, mode, blockedBy } = view.ticket;
    const from = { title, question, type, mode, blockedBy };
    changeDraft({ editing: draft.editing ?? { from, to: from } });
  };
  /** An approval is of the route that was first on show, until the acceptor says that they have read a later one. */
  const noteRouteOnShow = () => {
    const { view, draft, pending } = latest.current;
    if (!view?.readiness || pending) return;
    const isAsked = view.standing === 'mine' || view.proposed !== undefined;
    const route = isAsked ? (draft.route ?? view.readiness.digest) : undefined;
    if (route !== draft.route) changeDraft({ route });
  };
  const submit = (request: FromTicket) => {
    if (latest.current.pending) return;
    update({ pending: request, refusal: undefined, result: undefined, pasted: undefined });
    send(request);
  };

  useHostMessages((message: ToTicket) => {
    const { draft, pending, refusal } = latest.current;
    if (isAboutConversation(message)) talking.receive(message);
    else if (message.type === 'show') {
      // A change to the map can arrive before the stored draft, which would then replace whatever had been typed.
      hasStoredDraft.current ||= message.draft !== undefined;
      if (!hasStoredDraft.current) return;
      const { view, problem, result } = message;
      update({ view, problem, result, draft: message.draft ?? draft });
      if (view) host.setState({ map: view.map.location, ...view.identity });
      noteRouteOnShow();
    } else if (message.type === 'edit') startEditing();
    else if (message.type === 'packet') replaceOutcome(message.outcome);
    else if (message.type === 'done') {
      update({ draft: message.draft, pending: undefined });
      noteRouteOnShow();
    } else if (message.type === 'lifted') {
      const fields = Object.entries(message.remaining).filter(([name]) => refusal?.fields[name] !== undefined);
      update({
        refusal: refusal && fields.length > 0 ? { ...refusal, fields: Object.fromEntries(fields) } : undefined,
      });
    } else {
      // A proposal that falls short of the gate opens in the form, where it can be completed.
      const wasAccepted = pending?.type === 'conclude' && pending.proposal && pending.proposal !== draft.proposal;
      if (wasAccepted && Object.keys(message.fields).length > 0)
        replaceOutcome(pending.outcome, { proposal: pending.proposal });
      update({ refusal: { ...message, of: pending?.type ?? 'packet' }, pending: undefined });
    }
  });
  return {
    ...shown,
    talking,
    changeDraft,
    showOutcome,
    replaceOutcome,
    readPacket,
    noteCommentsRead,
    startEditing,
    submit,
  };
}

export type Page = Session & SessionActions & { view: TicketView };
