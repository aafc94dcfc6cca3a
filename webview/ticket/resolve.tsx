import { outcomeSchema, type Outcome } from '../../src/model/outcome';
import type { TicketView } from '../../src/pages/ticket';
import { Link, Notice } from '../shared/basics';
import { Button } from '../shared/controls';
import { fieldsOf, FORMS } from './forms';
import { Neighbours } from './neighbours';
import { OutcomeForm } from './outcome-form';
import { Refusal } from './refusal';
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

export function conclude({ view, submit }: Page, outcome: Outcome, proposal?: string): void {
  const { type, question } = view.ticket;
  const shown = outcome.kind === 'readiness' ? { ...outcome, route: view.readiness?.route ?? '' } : outcome;
  submit({ type: 'conclude', outcome: shown, seen: { type, question }, proposal });
}

export function LooseEnds({ view: { readiness } }: { view: TicketView }) {
  if (!readiness) return null;
  const { looseEnds, inDoubt } = readiness;
  return (
    <>
      {inDoubt.length > 0 && (
        <Notice level="warning">
          These answers rest on one that is superseded. Unless they are checked first, they will be listed as stale.
          <Neighbours tickets={inDoubt} withAnswers />
        </Notice>
      )}
      {looseEnds.length > 0 ? (
        <Notice level="info">
          The route goes on without these. They will be listed as assumptions.
          <Neighbours tickets={looseEnds} withAnswers />
        </Notice>
      ) : (
        <p class="muted">No ticket is deferred or unfinished.</p>
      )}
    </>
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
