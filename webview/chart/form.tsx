import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ChartForm, ChartView, PacketSource } from './messages';
import { Icon, Link } from '../shared/basics';
import { Button, ListField, Select, TextField } from '../shared/controls';
import { Decisions, Tickets, type Errors } from './cards';
import { send } from './send';

interface FoldProps {
  title: string;
  about: string;
  count: number;
  invalid?: boolean;
  children: ComponentChildren;
}

/** An optional part of the form. It starts unfolded when it holds something, and unfolds to show an error. */
function Fold({ title, about, count, invalid = false, children }: FoldProps) {
  const [open, setOpen] = useState(count > 0);
  return (
    <details
      class="fold"
      open={open || invalid}
      onToggle={(event) => {
        setOpen(event.currentTarget.open);
      }}
    >
      <summary>
        <Icon name="chevron-right" />
        <span class="fold-title">{title}</span>
        {count > 0 && <span class="badge">{count}</span>}
        <span class="muted">{about}</span>
      </summary>
      <div class="fold-body">{children}</div>
    </details>
  );
}

function Source({ source, children }: { source: PacketSource; children: string }) {
  return (
    <Link
      onClick={() => {
        send({ type: 'import', source });
      }}
    >
      {children}
    </Link>
  );
}

interface FormProps extends ChartView {
  errors: Errors;
  banner: ComponentChildren;
  busy: boolean;
  onChange: (changes: Partial<ChartForm>) => void;
  onPreview: () => void;
}

export function Form({ form, homes, errors, banner, busy, onChange, onPreview }: FormProps) {
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!form.name && !errors.destination) main.current?.querySelector<HTMLElement>('vscode-text-field')?.focus();
  }, []);
  const bind = <Name extends keyof ChartForm>(name: Name) => ({
    value: form[name],
    error: errors[name],
    onChange: (value: ChartForm[Name]) => {
      onChange({ [name]: value });
    },
  });
  const hasError = (name: string) => Object.entries(errors).some(([key, text]) => text && key.startsWith(name));
  return (
    <main ref={main}>
      <h1>Chart a map</h1>
      <p class="muted lead">
        A name and one sentence are enough to start. Or fill this in from a grill-route-v1 packet in{' '}
        <Source source="clipboard">the clipboard</Source>, <Source source="selection">the editor selection</Source> or{' '}
        <Source source="file">a file</Source>.
      </p>
      {banner}
      <TextField label="Name" placeholder="A few words, such as “Offline sync”" {...bind('name')} />
      <TextField label="Destination" rows={3} placeholder="Where does this effort end?" {...bind('destination')} />
      <Select label="Keep it in" options={homes.map(({ id, label }) => [id, label] as const)} {...bind('home')} />

      <h2>
        Add what you already know <span class="muted">(optional)</span>
      </h2>
      <Fold
        title="Scope and acceptance"
        about="Needed before the handoff"
        count={form.scope.length + form.acceptance.length}
      >
        <ListField label="Scope" placeholder="What does it cover? One to a line" {...bind('scope')} />
        <ListField
          label="Acceptance"
          placeholder="How will you know that it is reached? One to a line"
          {...bind('acceptance')}
        />
        <TextField
          label="Product acceptor"
          hint="The person who decides that the route is ready."
          {...bind('acceptor')}
        />
      </Fold>
      <Fold
        title="Accepted decisions"
        about="Already settled"
        count={form.decisions.length}
        invalid={hasError('decisions')}
      >
        <Decisions {...bind('decisions')} errors={errors} />
      </Fold>
      <Fold
        title="First tickets"
        about="Questions that you can ask now"
        count={form.tickets.length}
        invalid={hasError('tickets')}
      >
        <Tickets {...bind('tickets')} errors={errors} />
      </Fold>
      <Fold title="Fog" about="Too unclear to ask yet" count={form.fog.length}>
        <ListField label="What is still unclear" {...bind('fog')} />
      </Fold>
      <Fold title="Out of scope" about="Left out on purpose" count={form.outOfScope.length}>
        <ListField label="What is left out" {...bind('outOfScope')} />
      </Fold>
      <Fold title="Notes" about="For whoever works the map" count={form.notes.trim() ? 1 : 0}>
        <TextField label="Constraints, context and links" rows={5} {...bind('notes')} />
      </Fold>

      <footer class="row">
        <Button primary disabled={busy} onClick={onPreview}>
          Preview
        </Button>
        <span class="muted grow">Nothing is written yet.</span>
        <Link
          onClick={() => {
            send({ type: 'clear' });
          }}
        >
          Clear form
        </Link>
      </footer>
    </main>
  );
}
