import type { FieldErrors } from '../../src/model/closing-gate';
import type { Outcome } from '../../src/model/outcome';
import { Icon, Link, Notice } from '../shared/basics';
import { Button, Checkbox, ListField, Select, TextField } from '../shared/controls';
import { Unfolding } from '../shared/unfolding';
import { fieldsOf, valuesOf, type FieldSpec, type Values } from './forms';
import { sending } from './send';

/** A packet's `schema` key in YAML or JSON. A sentence that only names the schema does not match. */
const PACKET =
  /(?:^[\t \u00a0\ufeff]*|\{\s*|,\s*(?="))["']?schema["']?\s*:\s*["']?wayfinder-(?:evidence|prototype)-v1/m;

interface InputProps {
  spec: FieldSpec;
  value: Values[string] | undefined;
  error: string | undefined;
  autofocus: boolean;
  onChange: (value: Values[string]) => void;
}

function Input({ spec: { label, control, hint }, value, error, autofocus, onChange }: InputProps) {
  const shared = { label, hint, error, onChange };
  if (Array.isArray(value)) return <ListField {...shared} value={value} />;
  if (typeof value === 'boolean') return <Checkbox {...shared} value={value} />;
  if (control === 'passed')
    return (
      <Checkbox
        {...shared}
        value={value === 'passed'}
        onChange={(passed) => {
          onChange(passed ? 'passed' : '');
        }}
      />
    );
  if (typeof control === 'object') return <Select {...shared} value={value ?? ''} options={control} />;
  return <TextField {...shared} value={value ?? ''} autofocus={autofocus} rows={control === 'text' ? 3 : undefined} />;
}

export function RunButton({ command }: { command: string }) {
  if (command.trim() === '') return null;
  return (
    <p class="run">
      <Button onClick={sending({ type: 'run', command })}>
        <Icon name="play" />
        &nbsp;{/^https?:/.test(command) ? 'Open' : 'Run'}
      </Button>
      <code>{command}</code>
    </p>
  );
}

interface FormProps {
  outcome: Outcome;
  errors: FieldErrors;
  takesFocus: boolean;
  onChange: (outcome: Outcome) => void;
  onPacket: (pasted: { field: string; text: string }) => void;
}

export function OutcomeForm({ outcome, errors, takesFocus, onChange, onPacket }: FormProps) {
  const values = valuesOf(outcome);
  const fields = fieldsOf(outcome);
  const optional = fields.filter(([, spec]) => spec.optional);
  const takesPacket = 'outcome' in outcome;
  const pasteInto = (field: string) => (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    if (!takesPacket || !PACKET.test(text)) return;
    event.preventDefault();
    onPacket({ field, text });
  };
  const input = ([name, spec]: [string, FieldSpec]) => (
    <div key={`${outcome.kind} ${name}`} onPaste={pasteInto(name)}>
      <Input
        spec={spec}
        value={values[name]}
        error={errors[name]}
        // In the readiness form the focus would scroll past the route.
        autofocus={takesFocus && name === fields[0]?.[0] && outcome.kind !== 'readiness'}
        onChange={(value) => {
          onChange({ ...outcome, [name]: value });
        }}
      />
      {name === 'artifact_handle' && outcome.kind === 'prototype' && (
        <TryButton handle={outcome.artifact_handle.trim()} />
      )}
      {name === 'run_command_or_url' && <RunButton command={String(values[name])} />}
    </div>
  );
  const inUse = ([name]: [string, FieldSpec]) =>
    errors[name] !== undefined || !['', 'none'].includes(String(values[name]));
  return (
    <div>
      {takesPacket && outcome.outcome !== 'RESOLVED' && (
        <Notice level="warning">
          The packet says {outcome.outcome}, so the ticket will stay open.{' '}
          <Button
            onClick={() => {
              onChange({ ...outcome, outcome: 'RESOLVED' });
            }}
          >
            That Is Now Settled
          </Button>
        </Notice>
      )}
      {fields.filter(([, spec]) => !spec.optional).map(input)}
      {optional.length > 0 && (
        <Unfolding key={outcome.kind} when={optional.some(inUse)}>
          <summary>More detail</summary>
          {optional.map(input)}
        </Unfolding>
      )}
    </div>
  );
}

export function TryButton({ handle }: { handle: string }) {
  if (!/\.html?$/i.test(handle) || /^https?:/i.test(handle)) return null;
  return (
    <p class="run">
      <Button onClick={sending({ type: 'try-prototype', handle })}>
        <Icon name="browser" />
        &nbsp;Try It
      </Button>
      <span class="muted">It runs beside this page, with no network.</span>
    </p>
  );
}

function Lines({ lines, handles }: { lines: string[]; handles: readonly string[] }) {
  if (!lines.some((line) => handles.includes(line))) return <>{lines.join('\n')}</>;
  return (
    <span class="handles">
      {lines.map((handle, at) =>
        handles.includes(handle) ? (
          <Link key={at} onClick={sending({ type: 'open-evidence', handle })}>
            {handle}
          </Link>
        ) : (
          <span key={at}>{handle}</span>
        ),
      )}
    </span>
  );
}

/** An outcome to read rather than fill in. Its values that are among `handles` open on a click. */
export function OutcomeSummary({ outcome, handles = [] }: { outcome: Outcome; handles?: readonly string[] }) {
  const values = valuesOf(outcome);
  const filled = fieldsOf(outcome).filter(([name]) => !['', 'false', 'none', 'pending'].includes(String(values[name])));
  return (
    <dl>
      {filled.map(([name, { label, control }]) => (
        <div key={name}>
          <dt>{label}</dt>
          <dd>
            {control === 'check' || values[name] === 'passed' ? (
              'Yes'
            ) : (
              <Lines lines={[values[name]].flat().map(String)} handles={handles} />
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
