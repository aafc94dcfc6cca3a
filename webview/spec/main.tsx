import { render } from 'preact';
import { useState } from 'preact/hooks';
import { STAGES } from '../../src/model/stages';
import { Notice } from '../shared/basics';
import { Button } from '../shared/controls';
import { AskForChange } from '../shared/conversation/ask-for-change';
import { Conversation } from '../shared/conversation/conversation';
import { isAboutConversation, useConversation } from '../shared/conversation/use-conversation';
import { host, useHostMessages } from '../shared/host';
import '../shared/page.css';
import '../shared/folds.css';
import './spec.css';
import { Parts, Warnings } from './draft';
import type { SpecView, ToSpec } from './messages';
import { sending } from './send';

const LEADS = {
  spec: 'An agent drafts the spec from the map’s brief. It is asked to cite each decision and to quote its constraints.',
  tickets: 'An agent cuts the spec into build tickets, and gives each the decisions that bind it.',
};
const MAY_CHANGE = 'It is working, and may hand in another draft.';

function Footer({ stage, draft, hasAgent, isTalking, isWriting, canDiscard }: SpecView) {
  const knowsUnsettled = draft !== undefined && draft.unsettled.length > 0;
  return (
    <footer class="row">
      {draft && (
        <Button primary disabled={isWriting} onClick={sending({ type: 'write', key: draft.key, knowsUnsettled })}>
          {stage === 'spec' ? 'Write Spec' : 'Write Tickets'}
        </Button>
      )}
      {!draft && !isTalking && hasAgent && (
        <Button primary onClick={sending({ type: 'start' })}>
          Start Agent
        </Button>
      )}
      <Button primary={!draft && !isTalking && !hasAgent} onClick={sending({ type: 'copy' })}>
        Copy Prompt
      </Button>
      {canDiscard && (
        <Button disabled={isWriting} onClick={sending({ type: 'discard' })}>
          Discard
        </Button>
      )}
    </footer>
  );
}

function Page() {
  const [view, setView] = useState<SpecView>();
  const talking = useConversation();
  useHostMessages((message: ToSpec) => {
    if (isAboutConversation(message)) talking.receive(message);
    else {
      host.setState({ map: message.map, handle: STAGES[message.stage].name });
      setView(message);
    }
  });
  if (!view) return null;
  const { stage, mapTitle, draft, isTalking, hasAgent, trouble } = view;
  return (
    <main>
      <h1>
        {STAGES[stage].title}: {mapTitle}
      </h1>
      <p class="muted lead">
        {draft ? 'This is a draft. Writing it claims nothing and starts nothing.' : LEADS[stage]}
        {!draft && ' You see the draft before anything is written.'}
      </p>
      {draft ? (
        <>
          <Warnings draft={draft} isTalking={isTalking} />
          {isTalking ? (
            <AskForChange talking={talking} remark={talking.state?.state === 'running' ? MAY_CHANGE : undefined} />
          ) : (
            <p class="muted">For a change, ask the agent that made it. Its next draft replaces this one.</p>
          )}
          <Parts {...draft} />
        </>
      ) : isTalking ? (
        <Conversation {...talking} />
      ) : (
        <p>
          {hasAgent ? 'Start an agent here, or copy' : 'No agent was found on this machine’s PATH. Copy'} the prompt for
          one that you run yourself. Its draft appears here, and under Needs you.
        </p>
      )}
      <div class="bottom">
        {trouble && <Notice level="error">{trouble}</Notice>}
        <Footer {...view} />
      </div>
    </main>
  );
}

render(<Page />, document.body);
