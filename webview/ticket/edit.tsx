import { useState } from 'preact/hooks';
import {
  isHumanChoice,
  isKnownType,
  modeOf,
  TICKET_TYPES,
  TYPE_PURPOSES,
  type TicketType,
} from '../../src/model/ticket';
import type { Draft, Editable } from './messages';
import { Link, Notice } from '../shared/basics';
import { Button, Checkbox, Field, Select, TextField } from '../shared/controls';
import { Refusal } from './refusal';
import type { Page } from './session';

const MOST_LISTED = 50;
const TYPES = TICKET_TYPES.map((type): [TicketType, string] => [
  type,
  `${type.charAt(0)}${type.slice(1).toLowerCase()}: ${TYPE_PURPOSES[type].toLowerCase()}`,
]);

function BlockerPicker({
  others,
  chosen,
  error,
  onChange,
}: {
  others: Page['view']['others'];
  chosen: string[];
  error?: string;
  onChange: (handles: string[]) => void;
}) {
  const [filter, setFilter] = useState('');
  const matching = others
    .filter(({ title }) => title.toLowerCase().includes(filter.toLowerCase()))
    .slice(0, MOST_LISTED);
  const listed = others.filter((other) => chosen.includes(other.handle) || matching.includes(other));
  const toggle = (handle: string) => {
    onChange(chosen.includes(handle) ? chosen.filter((other) => other !== handle) : [...chosen, handle]);
  };
  return (
    <fieldset>
      <legend>Blocked by</legend>
      {others.length > 12 && <TextField label="Find a ticket" value={filter} onChange={setFilter} />}
      <Field error={error} hint={others.length === 0 ? 'The map has no other ticket.' : undefined}>
        <div class="picker">
          {listed.map(({ handle, title, wouldCycle }) => (
            <Checkbox
              key={handle}
              label={wouldCycle ? `${title} (would make a cycle)` : title}
              disabled={wouldCycle && !chosen.includes(handle)}
              value={chosen.includes(handle)}
              onChange={() => {
                toggle(handle);
              }}
            />
          ))}
        </div>
      </Field>
    </fieldset>
  );
}

export function Edit({
  view,
  editing,
  refusal,
  pending,
  changeDraft,
  submit,
}: Page & { editing: NonNullable<Draft['editing']> }) {
  const { from, to } = editing;
  const errors = refusal?.of === 'save' ? refusal.fields : {};
  const change = (changes: Partial<Editable>) => {
    changeDraft({ editing: { from, to: { ...to, ...changes } } });
  };
  const now = view.ticket;
  const clashes = (['title', 'question', 'type', 'blockedBy'] as const).filter(
    (key) => String(now[key]) !== String(from[key]) && String(to[key]) !== String(from[key]),
  );
  const keepMine = () => {
    changeDraft({ editing: { from: { ...from, ...Object.fromEntries(clashes.map((key) => [key, now[key]])) }, to } });
  };
  return (
    <section class="card" aria-label="Edit ticket">
      {clashes.length > 0 && (
        <Notice level="warning">
          Someone else has changed what you are editing. Theirs is on the rest of this page.{' '}
          <Link onClick={keepMine}>Replace it with mine</Link>
        </Notice>
      )}
      <TextField
        label="Title"
        autofocus
        value={to.title}
        error={errors.title}
        onChange={(value) => {
          change({ title: value });
        }}
      />
      <TextField
        label={view.build ? 'What to build' : 'Question'}
        rows={6}
        value={to.question}
        error={errors.question}
        onChange={(value) => {
          change({ question: value });
        }}
      />
      {!view.build && (
        <Select
          label="Type"
          value={to.type}
          error={errors.type}
          options={from.type === 'OTHER' ? [['OTHER', 'Choose…'], ...TYPES] : TYPES}
          onChange={(value) => {
            change({ type: value, mode: modeOf(value, undefined) });
          }}
        />
      )}
      {!isHumanChoice(to.type) && isKnownType(to.type) && (
        <Checkbox
          label="An agent may work it unattended (AFK)"
          value={to.mode === 'AFK'}
          error={errors.mode}
          onChange={(afk) => {
            change({ mode: afk ? 'AFK' : 'HITL' });
          }}
        />
      )}
      <BlockerPicker
        others={view.others}
        chosen={to.blockedBy}
        error={errors.blockers}
        onChange={(handles) => {
          change({ blockedBy: handles });
        }}
      />
      {view.icon === 'warning' && (
        <p class="muted">Saving replaces any blocker that cannot be read with the ones ticked here.</p>
      )}
      <Refusal refusal={refusal} of="save" shown={['title', 'question', 'type', 'mode', 'blockers']} />
      <div class="row">
        <Button
          primary
          disabled={Boolean(pending) || !view.traits.includes('editable')}
          onClick={() => {
            submit({ type: 'save', editing });
          }}
        >
          Save
        </Button>
        <Button
          onClick={() => {
            changeDraft({ editing: undefined });
          }}
        >
          Cancel
        </Button>
      </div>
    </section>
  );
}
