import { render } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { formerAnswerOf } from '../../src/model/ticket';
import { describeAge, plural } from '../../src/model/words';
import type { FromTicket } from './messages';
import { Icon, IconButton, Link, Notice } from '../shared/basics';
import { Button } from '../shared/controls';
import { Conversation } from '../shared/conversation/conversation';
import { Markdown } from '../shared/markdown';
import '../shared/page.css';
import { Unfolding } from '../shared/unfolding';
import { BuildParts } from './build';
import { Answer, Discussion } from './discussion';
import { Edit } from './edit';
import { WaitingFollowUps } from './follow-ups';
import { hasText } from './forms';
import { Neighbours } from './neighbours';
import { Proposal } from './proposal';
import { Resolve } from './resolve';
import { linkOpener, sending } from './send';
import { useSession, type Page } from './session';
import './ticket.css';
import { ReplacedDrafts, UnsentDraft } from './unsent-draft';

const command = (name: Extract<FromTicket, { type: 'command' }>['command']) =>
  sending({ type: 'command', command: name });

function Header({ view: { map, ticket, icon, facts, traits, othersWaiting }, startEditing }: Page) {
  return (
    <header>
      <p class="muted destination" title={map.goal}>
        <Icon name="milestone" /> <strong>{map.title}</strong> {map.goal}
      </p>
      <div class="title">
        <h1>{ticket.title}</h1>
        {traits.includes('editable') && <IconButton icon="edit" label="Edit ticket" onClick={startEditing} />}
        <IconButton icon="go-to-file" label="Open source" onClick={command('openSource')} />
      </div>
      <p class="muted facts">
        <Icon name={icon} /> {facts.join(' · ')}
        {othersWaiting > 0 && (
          <Link onClick={command('answerNext')}>
            Answer Next ({plural(othersWaiting, 'other waits', 'others wait')})
          </Link>
        )}
      </p>
    </header>
  );
}

function Prose({ heading, source }: { heading: string; source: string }) {
  if (!source) return null;
  return (
    <section>
      <h2>{heading}</h2>
      <Markdown source={source} openLink={linkOpener()} />
    </section>
  );
}

function Related({ heading, ...list }: { heading: string } & Parameters<typeof Neighbours>[0]) {
  if (list.tickets.length === 0) return null;
  return (
    <section>
      <h2>{heading}</h2>
      <Neighbours {...list} />
    </section>
  );
}

/** Who holds the ticket, and what can be done with it apart from answering it. */
function Standing({ view: { ticket, standing, user, proposed, traits, session, build } }: Page) {
  const { claim, status } = ticket;
  const age = claim?.time ? ` ${describeAge(claim.time, Date.now())}` : '';
  const holder = status === 'CLAIMED' && (
    <span class="muted">
      <Icon name="account" /> Claimed by {standing === 'taken' ? claim?.owner : 'you'}
      {age}
    </span>
  );
  if (!user)
    return (
      <p class="row standing">
        {holder} <span class="muted">This map is read-only here.</span>
      </p>
    );
  const isChangeable = traits.includes('editable');
  const canTalk =
    isChangeable &&
    ['claimable', 'mine', 'stale'].includes(standing) &&
    (ticket.mode === 'HITL' || session.canContinue) &&
    !ticket.isReadinessGate &&
    !build &&
    !session.isLive &&
    !proposed;
  return (
    <p class="row standing">
      {holder}
      {isChangeable && build && (standing === 'claimable' || standing === 'mine') && (
        <Button primary={standing === 'claimable'} onClick={command('workWithAgent')}>
          Work on This with Agent
        </Button>
      )}
      {isChangeable && standing === 'claimable' && (
        <Button primary={!build} onClick={command('advance')}>
          {build ? 'Claim It Myself' : 'Claim and Answer'}
        </Button>
      )}
      {isChangeable && standing === 'stale' && (
        <Button primary onClick={command('advance')}>
          Renew Claim
        </Button>
      )}
      {canTalk && (
        <Button onClick={command('talkItThrough')}>
          <Icon name="comment-discussion" />
          &nbsp;{session.canContinue ? 'Continue Talking' : 'Talk It Through'}
        </Button>
      )}
      {isChangeable && standing === 'taken' && !proposed && (
        <Link onClick={command('advance')}>{claim?.owner === user ? 'Continue here' : 'Take over'}</Link>
      )}
      {traits.includes('claimed') && <Link onClick={command('releaseClaim')}>Release</Link>}
      {traits.includes('inDoubt') && (
        <Button primary onClick={command('stillHolds')}>
          It Still Holds
        </Button>
      )}
      {traits.includes('reopenable') && <Button onClick={command('reopen')}>Reopen</Button>}
      {traits.includes('supersedable') && <Button onClick={command('supersede')}>Supersede</Button>}
      {traits.includes('excludable') && <Button onClick={command('ruleOut')}>Rule Out of Scope</Button>}
    </p>
  );
}

function Result({ view: { map, traits, build }, result }: Page & { result: NonNullable<Page['result']> }) {
  const top = useRef<HTMLDivElement>(null);
  // The form that had the focus is gone.
  useEffect(() => top.current?.focus(), []);
  return (
    <div ref={top} tabIndex={-1} class="result">
      <Notice level={result.needsReconcile ? 'warning' : 'pass'}>
        {result.message}
        {result.frontier.length > 0 && <p class="muted">Now on the frontier:</p>}
        <Neighbours tickets={result.frontier} />
        <p class="row">
          {result.needsReconcile && (
            <Button primary onClick={command('reconcile')}>
              Reconcile Map
            </Button>
          )}
          {traits.includes('editable') && !build && (
            <>
              <Button onClick={command('addTicket')}>Add Ticket</Button>
              <Button onClick={command('addFog')}>Add Fog</Button>
              {map.hasFog && <Button onClick={command('graduateFog')}>Turn Fog into Tickets</Button>}
            </>
          )}
        </p>
        {map.next && !result.needsReconcile && (
          <p>
            Next: <Link onClick={sending({ type: 'next-step' })}>{map.next}</Link>
          </p>
        )}
      </Notice>
    </div>
  );
}

function SessionNotices({ view: { session } }: Page) {
  return (
    <>
      {session.elsewhere && (
        <Notice level="info">
          Its agent works in Paseo: {session.elsewhere}. <Link onClick={command('openSession')}>Open in Paseo</Link>
        </Notice>
      )}
      {session.keptBecause && (
        <Notice level="warning">
          The agent handed in a result that is not in the ticket. {session.keptBecause}{' '}
          <Link onClick={sending({ type: 'take-kept-result' })}>Show it as my draft</Link>
        </Notice>
      )}
    </>
  );
}

function TicketEditor() {
  const session = useSession();
  const { view, draft, result, problem } = session;
  if (!view) {
    return (
      <main>
        {problem && <Notice level="warning">{problem}</Notice>}
        <Prose heading="Your unsent comment" source={draft.comment ?? ''} />
        <UnsentDraft {...session} onShow={[]} />
        <ReplacedDrafts {...session} onShow={[]} />
      </main>
    );
  }
  const page = { ...session, view };
  const { ticket, proposed } = view;
  const editsProposal = proposed !== undefined && draft.proposal === ticket.proposal;
  const answers =
    view.traits.includes('editable') &&
    view.outcomes.length > 0 &&
    (editsProposal || (view.standing === 'mine' && !proposed));
  return (
    <main>
      <Header {...page} />
      {result && <Result {...page} result={result} />}
      {view.warnings.map((warning) => (
        <Notice key={warning} level="warning">
          {warning}
        </Notice>
      ))}
      {draft.editing && <Edit {...page} editing={draft.editing} />}
      <Prose heading={view.build ? 'What to build' : 'Question'} source={ticket.question} />
      {view.build && <BuildParts {...page} build={view.build} />}
      <Answer {...page} />
      <Prose heading="Its answer before it was reopened" source={formerAnswerOf(ticket)?.answer ?? ''} />
      <Prose heading="Reason" source={ticket.reason} />
      {ticket.details && (
        <details>
          <summary>Rationale and sources</summary>
          <Markdown source={ticket.details} openLink={linkOpener()} />
        </details>
      )}
      <Standing {...page} />
      <Conversation {...session.talking} isQuiet={proposed !== undefined} />
      <SessionNotices {...page} />
      {proposed && !answers && <Proposal {...page} proposed={proposed} />}
      {answers &&
        (view.session.isLive && !editsProposal ? (
          <Unfolding when={draft.outcomes.some(hasText)}>
            <summary>Answer it yourself</summary>
            <Resolve {...page} />
          </Unfolding>
        ) : (
          <Resolve {...page} />
        ))}
      <WaitingFollowUps
        {...page}
        refused={session.refusal?.of === 'settle-follow-ups' ? session.refusal.message : undefined}
        onSettle={(settlement) => {
          session.submit({ type: 'settle-follow-ups', ...settlement });
        }}
      />
      {!answers && !proposed && session.refusal?.of === 'conclude' && (
        <Notice level="error">{session.refusal.message}</Notice>
      )}
      {!session.pending && <UnsentDraft {...page} onShow={answers ? view.outcomes : []} />}
      <ReplacedDrafts {...page} onShow={answers ? view.outcomes : []} />
      <Discussion {...page} />
      <Related heading="Superseded by" tickets={view.supersededBy} withAnswers />
      <Related heading="Replaces" tickets={view.replaces} withAnswers />
      <Related heading="Builds on" tickets={view.blockers} withAnswers />
      <Related heading="Unblocks" tickets={view.unblocks} />
    </main>
  );
}

render(<TicketEditor />, document.body);
