import { useEffect, useRef, useState } from 'preact/hooks';
import { asAccepted, followUpsIn, keeping } from '../../src/model/acceptance';
import type { Outcome } from '../../src/model/outcome';
import { Button, Checkbox, TextField } from '../shared/controls';
import { FollowUpTicks, useTicks } from './follow-ups';
import { fieldsOf, FORMS } from './forms';
import { OutcomeSummary, RunButton, TryButton } from './outcome-form';
import { Refusal } from './refusal';
import { conclude } from './resolve';
import { hasRouteChanged, RouteSummary } from './route-summary';
import type { Page } from './session';

export function Proposal(page: Page & { proposed: Outcome }) {
  const { view, draft, refusal, pending, proposed, replaceOutcome, changeDraft, submit } = page;
  const { proposal, proposedBy, claim } = view.ticket;
  const [inspected, setInspected] = useState(false);
  const accepted = asAccepted(proposed, view.user ?? '', { inspected });
  const ticks = useTicks(view, followUpsIn(proposed));
  const reason = draft.rejection;
  const card = useRef<HTMLElement>(null);
  // Below a conversation it may be out of sight.
  useEffect(() => {
    if (view.session.isLive) card.current?.scrollIntoView({ block: 'nearest' });
  }, [proposal]);
  return (
    <section ref={card} class="card" aria-label="Proposal">
      <h2>Proposed by {proposedBy ?? claim?.owner ?? 'an agent'}</h2>
      {view.outcomes[0] !== proposed.kind && <p>Outcome: {FORMS[proposed.kind].choice}</p>}
      <OutcomeSummary outcome={proposed} handles={view.handles} />
      {proposed.kind === 'prototype' && <TryButton handle={proposed.artifact_handle.trim()} />}
      {proposed.kind === 'prototype' && <RunButton command={proposed.run_command_or_url} />}
      {proposed.kind === 'readiness' && view.readiness && <RouteSummary {...page} route={view.readiness} />}
      {proposed.kind === 'evidence' && (
        <Checkbox
          label={new Map(fieldsOf(proposed)).get('parent_verification')?.label ?? ''}
          value={inspected}
          onChange={setInspected}
        />
      )}
      <FollowUpTicks {...ticks} />
      <Refusal refusal={refusal} of={reason === undefined ? 'conclude' : 'reject'} shown={['reason']} />
      {!view.traits.includes('editable') ? null : reason === undefined ? (
        <div class="row">
          <Button
            primary
            disabled={Boolean(pending) || (proposed.kind === 'readiness' && hasRouteChanged(page))}
            onClick={() => {
              conclude(page, keeping(accepted, ticks.kept), proposal);
            }}
          >
            Accept
          </Button>
          <Button
            onClick={() => {
              replaceOutcome(accepted, { proposal });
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
