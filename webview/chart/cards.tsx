import type { ComponentChildren } from 'preact';
import type { KnownType } from '../../src/model/ticket';
import type { FormDecision, FormTicket } from './messages';
import { IconButton } from '../shared/basics';
import { Button, Checkbox, Field, Select, TextField } from '../shared/controls';

export type Errors = Partial<Record<string, string>>;

interface ListProps<Item> {
  value: Item[];
  errors: Errors;
  onChange: (items: Item[]) => void;
}

const MOST_TYPED_DECISIONS = 3;
const NEW_DECISION: FormDecision = {
  title: '',
  value: '',
  time: '',
  owner: '',
  rationale: '',
  constraints: '',
  handle: '',
  imported: false,
};
const NEW_TICKET: FormTicket = { title: '', question: '', type: 'DECISION', blockers: [] };
const TYPES: [KnownType, string][] = [
  ['DECISION', 'Decision: a person chooses'],
  ['EVIDENCE', 'Evidence: a fact to find out'],
  ['PROTOTYPE', 'Prototype: something to react to'],
  ['PREREQUISITE', 'Prerequisite: work to do first'],
];

function Card({
  name,
  note,
  onRemove,
  children,
}: {
  name: string;
  note?: string;
  onRemove: () => void;
  children: ComponentChildren;
}) {
  return (
    <div class="card" role="group" aria-label={name}>
      <div class="card-head">
        <strong>{name}</strong>
        <span class="muted grow">{note}</span>
        <IconButton icon="trash" label={`Remove ${name.toLowerCase()}`} onClick={onRemove} />
      </div>
      {children}
    </div>
  );
}

/** Gives the props that tie a control to one field of one item. */
function binder<Item>(list: string, { value: items, errors, onChange }: ListProps<Item>, item: Item, at: number) {
  return <Name extends keyof Item & string>(name: Name) => ({
    value: item[name],
    error: errors[`${list}.${at}.${name}`],
    onChange: (value: Item[Name]) => {
      onChange(items.with(at, { ...item, [name]: value }));
    },
  });
}

export function Decisions(props: ListProps<FormDecision>) {
  const { value: decisions, onChange } = props;
  const card = (decision: FormDecision, at: number) => {
    const bind = binder('decisions', props, decision, at);
    const { imported, handle, owner, time } = decision;
    const note = [imported && 'imported', handle, owner, time].filter(Boolean).join(' · ');
    const hint = handle ? 'Leave this empty when the record exists: the map then links to it.' : undefined;
    return (
      <Card
        key={at}
        name={`Decision ${at + 1}`}
        note={note}
        onRemove={() => {
          onChange(decisions.toSpliced(at, 1));
        }}
      >
        <TextField label="What was accepted" rows={2} hint={hint} {...bind('value')} />
        {!imported && <TextField label="Why" {...bind('rationale')} />}
      </Card>
    );
  };
  return (
    <>
      {decisions.map(card)}
      {decisions.filter(({ imported }) => !imported).length < MOST_TYPED_DECISIONS ? (
        <Button
          onClick={() => {
            onChange([...decisions, NEW_DECISION]);
          }}
        >
          Add Decision
        </Button>
      ) : (
        <p class="muted">Three are enough to start. A packet can bring in any number.</p>
      )}
    </>
  );
}

function without(tickets: FormTicket[], removed: number): FormTicket[] {
  return tickets.toSpliced(removed, 1).map((ticket) => ({
    ...ticket,
    blockers: ticket.blockers.filter((at) => at !== removed).map((at) => (at > removed ? at - 1 : at)),
  }));
}

export function Tickets(props: ListProps<FormTicket>) {
  const { value: tickets, onChange } = props;
  const card = (ticket: FormTicket, at: number) => {
    const bind = binder('tickets', props, ticket, at);
    const blockers = bind('blockers');
    const blocker = ({ title }: FormTicket, other: number) =>
      other !== at && (
        <Checkbox
          key={other}
          label={title.trim() || `Ticket ${other + 1}`}
          value={blockers.value.includes(other)}
          onChange={(on) => {
            blockers.onChange(on ? [...blockers.value, other] : blockers.value.filter((kept) => kept !== other));
          }}
        />
      );
    return (
      <Card
        key={at}
        name={`Ticket ${at + 1}`}
        onRemove={() => {
          onChange(without(tickets, at));
        }}
      >
        <TextField label="Title" {...bind('title')} />
        <TextField label="Question" rows={2} placeholder="Leave empty if the title says it all" {...bind('question')} />
        <Select
          label="Type"
          options={TYPES}
          value={ticket.type}
          onChange={(type) => {
            onChange(tickets.with(at, { ...ticket, type, mode: undefined }));
          }}
        />
        {ticket.type === 'PREREQUISITE' && (
          <Checkbox
            label="An agent can do it unattended"
            value={ticket.mode === 'AFK'}
            onChange={(on) => {
              bind('mode').onChange(on ? 'AFK' : undefined);
            }}
          />
        )}
        {tickets.length > 1 && (
          <Field error={blockers.error}>
            <fieldset>
              <legend>Waits for</legend>
              {tickets.map(blocker)}
            </fieldset>
          </Field>
        )}
      </Card>
    );
  };
  return (
    <>
      {tickets.map(card)}
      <Button
        onClick={() => {
          onChange([...tickets, NEW_TICKET]);
        }}
      >
        Add Ticket
      </Button>
    </>
  );
}
