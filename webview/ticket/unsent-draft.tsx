import type { Outcome } from '../../src/model/outcome';
import { Button } from '../shared/controls';
import { fieldsOf } from './forms';
import { OutcomeSummary } from './outcome-form';
import type { Page } from './session';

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
