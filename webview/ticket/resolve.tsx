import { useEffect, useRef } from 'preact/hooks';
import { followUpsIn, keeping } from '../../src/model/acceptance';
import { commentKey } from '../../src/model/discussion';
import { outcomeSchema, type Outcome } from '../../src/model/outcome';
import { oneLine } from '../../src/model/words';
import type { TicketView } from './messages';
import { Link, Notice } from '../shared/basics';
import { Button, entriesIn } from '../shared/controls';
import { Markdown } from '../shared/markdown';
import { newComments, NewComments } from './discussion';
import { FollowUpTicks, useTicks } from './follow-ups';
import { fieldsOf, FORMS, valuesOf } from './forms';
import { OutcomeForm } from './outcome-form';
import { Refusal } from './refusal';
import { hasRouteChanged, RouteSummary } from './route-summary';
import { linkOpener } from './send';
import type { Page } from './session';

function blank(kind: Outcome['kind'], { user }: TicketView): Outcome {
  return outcomeSchema.parse({
    kind,
    owner: user,
    human_owner: user,
    freshness_checked_at: new Date().toLocaleDateString('sv'),
  });
}

export function conclude({ view, draft, submit }: Page, outcome: Outcome, proposal?: string): void {
  const { type, question } = view.ticket;
  const shown = outcome.kind === 'readiness' ? { ...outcome, route: draft.route ?? '' } : outcome;
  // The form is not sent until its new comments have been read, so all that are on show have been seen.
  const commentsRead = (view.ticket.discussion ?? []).map(commentKey);
  submit({ type: 'conclude', outcome: shown, seen: { type, question }, commentsRead, proposal });
}

/** The form is left as it was, and the text that was pasted can still go into it. */
function RefusedPacket({ refusal, pasted, outcome, showOutcome }: Page & { outcome: Outcome }) {
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => {
    notice.current?.scrollIntoView({ block: 'nearest' });
  }, [refusal]);
  if (refusal?.of !== 'packet') return null;
  const values = valuesOf(outcome);
  const append = ({ field, text }: NonNullable<typeof pasted>) => {
    const value = values[field];
    const added = Array.isArray(value) ? [...value, ...entriesIn(text)] : [value, text].filter(Boolean).join('\n\n');
    showOutcome({ ...outcome, [field]: added });
  };
  const control = pasted && new Map(fieldsOf(outcome)).get(pasted.field)?.control;
  return (
    <div ref={notice}>
      <Notice level="error">
        {refusal.message}{' '}
        {pasted && (control === 'text' || control === 'list') && (
          <Link
            onClick={() => {
              append(pasted);
            }}
          >
            Paste it as text
          </Link>
        )}
      </Notice>
    </div>
  );
}

/** A new answer would otherwise drop them unnoticed. */
function FormerConstraints({ view, outcome, showOutcome }: Page & { outcome: Outcome }) {
  const constraints = view.lapsingConstraints;
  if (!constraints || outcome.kind !== 'decision' || outcome.constraints.trim() !== '') return null;
  return (
    <Notice level="info">
      The former answer had constraints, which lapse unless this one has them too.{' '}
      <Link
        onClick={() => {
          showOutcome({ ...outcome, constraints });
        }}
      >
        Keep them
      </Link>
      <Markdown source={constraints} openLink={linkOpener()} />
    </Notice>
  );
}

export function Resolve(page: Page) {
  const { view, draft, refusal, pending, showOutcome, changeDraft, readPacket } = page;
  const [handler = 'decision'] = view.outcomes;
  const outcome = draft.outcomes.findLast(({ kind }) => view.outcomes.includes(kind)) ?? blank(handler, view);
  const choose = (kind: Outcome['kind']) => {
    showOutcome(draft.outcomes.find((typed) => typed.kind === kind) ?? blank(kind, view));
  };
  const { type, question } = view.ticket;
  const moved =
    draft.answering && (draft.answering.type !== type || oneLine(draft.answering.question) !== oneLine(question));
  const isUnread =
    Boolean(moved) || newComments(page).length > 0 || (outcome.kind === 'readiness' && hasRouteChanged(page));
  const proposal = view.proposed && draft.proposal;
  const ticks = useTicks(view, followUpsIn(outcome));
  const submit = () => {
    if (!isUnread) conclude(page, keeping(outcome, ticks.kept), proposal);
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
        {'outcome' in outcome && (
          <Link
            onClick={() => {
              readPacket();
            }}
          >
            Paste a packet
          </Link>
        )}
      </div>
      <RefusedPacket {...page} outcome={outcome} />
      {draft.replaced?.some(({ kind }) => kind === outcome.kind) && (
        <Notice level="info">What this form held before is kept below it.</Notice>
      )}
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
      {outcome.kind === 'readiness' && view.readiness && <RouteSummary {...page} route={view.readiness} />}
      <OutcomeForm
        outcome={outcome}
        errors={refusal?.of === 'conclude' ? refusal.fields : {}}
        takesFocus={(!view.session.isLive && !view.build) || proposal !== undefined}
        onChange={showOutcome}
        onPacket={readPacket}
      />
      <FormerConstraints {...page} outcome={outcome} />
      <FollowUpTicks {...ticks} />
      <NewComments {...page} />
      {newComments(page).length === 0 && (
        <Refusal refusal={refusal} of="conclude" shown={fieldsOf(outcome).map(([name]) => name)} />
      )}
      <div class="row">
        <Button primary disabled={Boolean(pending) || isUnread} onClick={submit}>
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
