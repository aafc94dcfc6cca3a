import { useEffect, useState } from 'preact/hooks';
import { outcomeSchema, type Outcome } from '../../src/model/outcome';
import type { TicketView } from '../../src/pages/ticket';
import { Button, Checkbox, Link, Notice, TextField } from '../shared/controls';
import { fieldsOf, FORMS } from './forms';
import { Neighbours } from './neighbours';
import { OutcomeForm, OutcomeSummary, RunButton } from './outcome-form';
import { sending } from './send';
import type { Page } from './session';

function blank(kind: Outcome['kind'], { user }: TicketView): Outcome {
  return outcomeSchema.parse({
    kind,
    owner: user,
    human_owner: user,
    freshness_checked_at: new Date().toLocaleDateString('sv'),
  });
}

function conclude({ view, submit }: Page, outcome: Outcome, proposal?: string): void {
  const { type, question } = view.ticket;
  const shown = outcome.kind === 'readiness' ? { ...outcome, route: view.readiness?.route ?? '' } : outcome;
  submit({ type: 'conclude', outcome: shown, seen: { type, question }, proposal });
}

/** The reasons for a refusal that no field on show can carry. */
export function Refusal({ refusal, of, shown }: Pick<Page, 'refusal'> & { of: string; shown: string[] }) {
  useEffect(() => {
    document.querySelector<HTMLElement>('.field.invalid > :not(label, p)')?.focus();
  }, [refusal?.message]);
  if (refusal?.of !== of) return null;
  const all = Object.entries(refusal.fields);
  const text =
    all.length === 0
      ? refusal.message
      : all.flatMap(([name, message]) => (shown.includes(name) ? [] : [message])).join(' ');
  return text ? <Notice level="error">{text}</Notice> : null;
}

function LooseEnds({ view: { readiness } }: { view: TicketView }) {
  if (!readiness) return null;
  if (readiness.looseEnds.length === 0) return <p class="muted">No ticket is deferred or unfinished.</p>;
  return (
    <Notice level="info">
      The route goes on without these. They will be listed as assumptions.
      <Neighbours tickets={readiness.looseEnds} withAnswers />
    </Notice>
  );
}

export function Resolve(page: Page) {
  const { view, draft, refusal, pending, showOutcome, changeDraft } = page;
  const [handler = 'decision'] = view.outcomes;
  const outcome = draft.outcomes.findLast(({ kind }) => view.outcomes.includes(kind)) ?? blank(handler, view);
  const choose = (kind: Outcome['kind']) => {
    showOutcome(draft.outcomes.find((typed) => typed.kind === kind) ?? blank(kind, view));
  };
  const { type, question } = view.ticket;
  const moved = draft.answering && (draft.answering.type !== type || draft.answering.question !== question);
  const proposal = view.proposed && draft.proposal;
  const submit = () => {
    if (!moved) conclude(page, outcome, proposal);
  };
  return (
    <section
      class="card"
      aria-label="Outcome"
      onKeyDown={(event) => {
        if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) submit();
      }}
    >
      <div class="choices" role="group" aria-label="How it ends">
        {view.outcomes.map((kind) => (
          <button
            type="button"
            key={kind}
            aria-pressed={kind === outcome.kind}
            onClick={() => {
              choose(kind);
            }}
          >
            {FORMS[kind].choice}
          </button>
        ))}
        {'outcome' in outcome && <Link onClick={sending({ type: 'packet' })}>Paste a packet</Link>}
      </div>
      {moved && (
        <Notice level="warning">
          The ticket’s {draft.answering?.type === type ? 'question' : 'type'} changed after you began. What you typed is
          kept.{' '}
          <Link
            onClick={() => {
              changeDraft({ answering: { type, question } });
            }}
          >
            I have read it again
          </Link>
        </Notice>
      )}
      {outcome.kind === 'readiness' && <LooseEnds view={view} />}
      <OutcomeForm outcome={outcome} errors={refusal?.of === 'conclude' ? refusal.fields : {}} onChange={showOutcome} />
      <Refusal refusal={refusal} of="conclude" shown={fieldsOf(outcome).map(([name]) => name)} />
      <div class="row">
        <Button primary disabled={Boolean(pending ?? moved)} onClick={submit}>
          {FORMS[outcome.kind].submit}
        </Button>
        {proposal && (
          <Button
            onClick={() => {
              changeDraft({ proposal: undefined });
            }}
          >
            Back to the Proposal
          </Button>
        )}
      </div>
    </section>
  );
}

export function Proposal(page: Page & { proposed: Outcome }) {
  const { view, draft, refusal, pending, proposed, showOutcome, changeDraft, submit } = page;
  const { proposal, claim } = view.ticket;
  const [inspected, setInspected] = useState(false);
  // Whoever accepts it is the one who decides, and who vouches for the sources.
  let accepted: Outcome = 'owner' in proposed ? { ...proposed, owner: view.user ?? '' } : proposed;
  if (accepted.kind === 'evidence') accepted = { ...accepted, parent_verification: inspected ? 'passed' : 'pending' };
  const reason = draft.rejection;
  return (
    <section class="card" aria-label="Proposal">
      <h2>Proposed by {claim?.owner ?? 'an agent'}</h2>
      {view.outcomes[0] !== proposed.kind && <p>Outcome: {FORMS[proposed.kind].choice}</p>}
      <OutcomeSummary outcome={proposed} />
      {proposed.kind === 'prototype' && <RunButton command={proposed.run_command_or_url} />}
      {proposed.kind === 'readiness' && <LooseEnds view={view} />}
      {proposed.kind === 'evidence' && (
        <Checkbox
          label={FORMS.evidence.fields.parent_verification?.label ?? ''}
          value={inspected}
          onChange={setInspected}
        />
      )}
      <Refusal refusal={refusal} of={reason === undefined ? 'conclude' : 'reject'} shown={['reason']} />
      {reason === undefined ? (
        <div class="row">
          <Button
            primary
            disabled={Boolean(pending)}
            onClick={() => {
              conclude(page, accepted, proposal);
            }}
          >
            Accept
          </Button>
          <Button
            onClick={() => {
              showOutcome(accepted, { proposal });
            }}
          >
            Edit
          </Button>
          <Button
            onClick={() => {
              changeDraft({ rejection: '' });
            }}
          >
            Reject
          </Button>
        </div>
      ) : (
        <>
          <TextField
            label="Why it is rejected"
            rows={2}
            autofocus
            value={reason}
            error={refusal?.fields.reason}
            onChange={(rejection) => {
              changeDraft({ rejection });
            }}
          />
          <div class="row">
            <Button
              primary
              disabled={Boolean(pending)}
              onClick={() => {
                submit({ type: 'reject', proposal, reason });
              }}
            >
              Reject Proposal
            </Button>
            <Button
              onClick={() => {
                changeDraft({ rejection: undefined });
              }}
            >
              Cancel
            </Button>
          </div>
        </>
      )}
    </section>
  );
}

/** What was typed in forms that can no longer be sent stays in sight, to be copied or discarded. */
export function UnsentDraft({
  draft,
  changeDraft,
  onShow,
}: Pick<Page, 'draft' | 'changeDraft'> & { onShow: Outcome['kind'][] }) {
  const hasText = (outcome: Outcome) =>
    fieldsOf(outcome).some(([name, { control }]) => control === 'text' && outcome[name as keyof Outcome]);
  const unsent = draft.outcomes.filter((outcome) => !onShow.includes(outcome.kind) && hasText(outcome));
  if (unsent.length === 0) return null;
  return (
    <section class="card" aria-label="Unsent draft">
      <h2>Your unsent draft</h2>
      {unsent.map((outcome) => (
        <OutcomeSummary key={outcome.kind} outcome={outcome} />
      ))}
      <Button
        onClick={() => {
          changeDraft({ outcomes: draft.outcomes.filter((outcome) => !unsent.includes(outcome)) });
        }}
      >
        Discard Draft
      </Button>
    </section>
  );
}
