import type { Outcome } from '../../src/model/outcome';
import { Button } from '../shared/controls';
import { hasText } from './forms';
import { OutcomeSummary } from './outcome-form';
import type { Page } from './session';

type Props = Pick<Page, 'draft' | 'changeDraft' | 'replaceOutcome'> & { onShow: Outcome['kind'][] };

/** What was typed in forms that can no longer be sent stays in sight, to be copied or discarded. */
export function UnsentDraft({ draft, changeDraft, onShow }: Props) {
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

/** What a packet or a proposal took the place of, latest first. */
export function ReplacedDrafts({ draft: { replaced = [] }, changeDraft, replaceOutcome, onShow }: Props) {
  return (
    <>
      {[...replaced].reverse().map((outcome) => (
        <section key={JSON.stringify(outcome)} class="card" aria-label="Replaced draft">
          <h2>What the form held before</h2>
          <OutcomeSummary outcome={outcome} />
          <div class="row">
            {onShow.includes(outcome.kind) && (
              <Button
                onClick={() => {
                  replaceOutcome(outcome);
                }}
              >
                Put It Back
              </Button>
            )}
            <Button
              onClick={() => {
                changeDraft({ replaced: replaced.filter((other) => other !== outcome) });
              }}
            >
              Discard
            </Button>
          </div>
        </section>
      ))}
    </>
  );
}
