/** What the person settles in place: fog, follow-ups and answers in doubt. */
import { TICKET_TYPES, TYPE_PURPOSES } from '../../src/model/ticket';
import { Icon, Link, Notice } from '../shared/basics';
import { Button, Checkbox, Select, TextField } from '../shared/controls';
import { Markdown } from '../shared/markdown';
import type { FinishView, Request } from './messages';
import { Part, TicketBlock } from './route';
import { entriesTyped, linkOpener, sending, type FogDraft, type Page } from './session';

const KINDS = TICKET_TYPES.map((type) => [type, `${type.toLowerCase()}: ${TYPE_PURPOSES[type]}`] as const);
const WAYS = [
  ['ticket', 'Make a Ticket'],
  ['drop', 'Drop'],
  ['rule-out', 'Rule Out'],
] as const;

export function Submit(props: { page: Page; label: string; sends: Request; primary?: boolean; disabled?: boolean }) {
  const { page, label, sends, primary, disabled = false } = props;
  const submit = () => {
    page.request(sends);
  };
  return (
    <Button primary={primary} disabled={disabled || Boolean(page.pending) || !page.view.user} onClick={submit}>
      {label}
    </Button>
  );
}

/** `about` is a ticket's handle, or a fog's text. */
function Refusal({ page: { refused }, about }: { page: Page; about: string }) {
  const request = refused?.request;
  const subject = request && ('fog' in request ? request.fog : 'ticket' in request && request.ticket);
  return subject === about ? <Notice level="error">{refused?.message}</Notice> : null;
}

function Fog({ page, patch }: { page: Page; patch: FinishView['fog'][number] }) {
  const { text: fog } = patch;
  const draft = page.draft.fog?.[fog] ?? {};
  const { way, title = patch.title, kind = 'DECISION', reason = '' } = draft;
  const setting =
    <Name extends keyof FogDraft>(name: Name) =>
    (value: FogDraft[Name]) => {
      page.changeDraft({ fog: { ...page.draft.fog, [fog]: { ...draft, [name]: value } } });
    };
  const choosing = (chosen?: FogDraft['way']) => () => {
    setting('way')(chosen);
  };
  const outOfScope = page.view.missing.includes('outOfScope') ? entriesTyped(page, 'outOfScope') : [];
  const submissions: Record<NonNullable<typeof way>, { label: string; sends: Request; disabled?: boolean }> = {
    ticket: { label: 'Create Ticket', sends: { type: 'ticket-fog', fog, title, kind } },
    drop: { label: 'Drop Fog', sends: { type: 'drop-fog', fog } },
    'rule-out': {
      label: 'Rule Out of Scope',
      sends: { type: 'rule-out-fog', fog, reason, outOfScope },
      disabled: reason.trim() === '',
    },
  };
  return (
    <div class="card" role="group" aria-label={patch.title}>
      <Markdown source={fog} openLink={linkOpener(page.view.handle)} />
      {way === 'ticket' && (
        <>
          <TextField label="Title of the ticket" value={title} onChange={setting('title')} />
          <Select label="Type" value={kind} options={KINDS} onChange={setting('kind')} />
        </>
      )}
      {way === 'drop' && <p class="muted">Drop it if the decisions answer it already. Its words leave the map.</p>}
      {way === 'rule-out' && <TextField label="Why it is out of scope" value={reason} onChange={setting('reason')} />}
      <Refusal page={page} about={fog} />
      <div class="row">
        {way ? (
          <>
            <Submit page={page} primary {...submissions[way]} />
            <Button onClick={choosing()}>Cancel</Button>
          </>
        ) : (
          WAYS.map(([chosen, label]) => (
            <Button key={chosen} disabled={!page.view.user} onClick={choosing(chosen)}>
              {label}
            </Button>
          ))
        )}
      </div>
    </div>
  );
}

function FollowUps({ page, waiting }: { page: Page; waiting: FinishView['followUps'][number] }) {
  const { handle, title, stored, labels, fault } = waiting;
  const { ticked = [] } = page.draft;
  const keyOf = (label: string) => `${handle} ${label}`;
  const kept = labels.flatMap((label, at) => (ticked.includes(keyOf(label)) ? at : []));
  const ticking = (key: string) => (isTicked: boolean) => {
    page.changeDraft({ ticked: isTicked ? [...ticked, key] : ticked.filter((other) => other !== key) });
  };
  return (
    <div class="card" role="group" aria-label={title}>
      <h3>
        <Link onClick={sending({ type: 'open', handle })}>{title}</Link>
      </h3>
      {labels.map((label, at) => (
        <Checkbox key={at} label={label} value={kept.includes(at)} onChange={ticking(keyOf(label))} />
      ))}
      <Refusal page={page} about={handle} />
      {fault ? (
        <Notice level="error">{fault}</Notice>
      ) : (
        <Submit
          page={page}
          label={kept.length > 0 ? `Keep ${kept.length} of ${labels.length}` : 'Drop All'}
          sends={{ type: 'follow-ups', ticket: handle, followUps: stored, kept }}
        />
      )}
    </div>
  );
}

export function LooseEnds({ page }: { page: Page }) {
  const { fog, followUps, inDoubt } = page.view;
  return (
    <>
      <Part heading="Fog" size={fog.length} lead="Each must become a ticket, be dropped or be ruled out.">
        {fog.map((patch) => (
          <Fog key={patch.text} page={page} patch={patch} />
        ))}
      </Part>
      <Part heading="Follow-ups" size={followUps.length} lead="Tick those to keep. The others are dropped.">
        {followUps.map((waiting) => (
          <FollowUps key={waiting.handle} page={page} waiting={waiting} />
        ))}
      </Part>
      <Part
        heading="Answers in doubt"
        size={inDoubt.length}
        lead="Unless you check these, the handoff lists them as stale, and not as decisions."
      >
        {inDoubt.map(({ doubts, canStillHold, ...ticket }) => (
          <div key={ticket.handle} class="card" role="group" aria-label={ticket.title}>
            <TicketBlock ticket={ticket}>
              <p class="doubt">
                <Icon name="warning" /> {doubts.join(' ')}
              </p>
            </TicketBlock>
            <Refusal page={page} about={ticket.handle} />
            <div class="row">
              {canStillHold && (
                <Submit page={page} label="It Still Holds" sends={{ type: 'still-holds', ticket: ticket.handle }} />
              )}
              <Submit page={page} label="Reopen" sends={{ type: 'reopen', ticket: ticket.handle }} />
            </div>
          </div>
        ))}
      </Part>
    </>
  );
}
