import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeTextArea,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren } from 'preact';
import { useId, useState } from 'preact/hooks';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeCheckbox(), vsCodeTextArea(), vsCodeTextField());

interface ButtonProps {
  children: ComponentChildren;
  onClick: () => void;
  primary?: boolean;
  disabled?: boolean;
}

export function Button({ children, onClick, primary, disabled = false }: ButtonProps) {
  const press = () => {
    if (!disabled) onClick();
  };
  return h('vscode-button', { appearance: primary ? 'primary' : 'secondary', disabled, onClick: press }, children);
}

export interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  hint?: string;
  error?: string;
}

export function Field({ hint, error, children }: { hint?: string; error?: string; children: ComponentChildren }) {
  return (
    <div class={error ? 'field invalid' : 'field'}>
      {children}
      {error ? (
        <p class="field-error" role="alert">
          {error}
        </p>
      ) : (
        hint && <p class="field-hint">{hint}</p>
      )}
    </div>
  );
}

/** One line, or with `rows` several. */
export function TextField(props: FieldProps<string> & { rows?: number; placeholder?: string; autofocus?: boolean }) {
  const { label, value, onChange, rows, placeholder = '', autofocus } = props;
  const onInput = (event: Event) => {
    onChange((event.currentTarget as HTMLInputElement).value);
  };
  const shared = { value, placeholder, autofocus, onInput };
  return (
    <Field {...props}>
      {rows
        ? h('vscode-text-area', { ...shared, rows, resize: 'vertical' }, label)
        : h('vscode-text-field', shared, label)}
    </Field>
  );
}

export const entriesIn = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

/** A list that is typed one entry to a line. */
export function ListField(props: FieldProps<string[]> & { placeholder?: string }) {
  // Blank lines and trailing spaces are no entries, but must not vanish under the caret.
  const [typed, setTyped] = useState('');
  const text = entriesIn(typed).join('\n') === props.value.join('\n') ? typed : props.value.join('\n');
  const onChange = (next: string) => {
    setTyped(next);
    props.onChange(entriesIn(next));
  };
  return (
    <TextField
      {...props}
      placeholder={props.placeholder ?? 'One to a line'}
      rows={Math.min(Math.max(props.value.length + 1, 2), 8)}
      value={text}
      onChange={onChange}
    />
  );
}

/** The toolkit reads its accessible name only once, so a new label gets a new box. */
export function Checkbox(props: FieldProps<boolean> & { disabled?: boolean }) {
  const onChange = (event: Event) => {
    const { checked } = event.currentTarget as HTMLInputElement;
    // The toolkit also reports a change that came from here.
    if (checked !== props.value) props.onChange(checked);
  };
  return (
    <Field {...props}>
      {h(
        'vscode-checkbox',
        { key: props.label, checked: props.value, disabled: props.disabled ?? false, onChange },
        props.label,
      )}
    </Field>
  );
}

/** The toolkit's own dropdown loses its value when its options change, so this one is the browser's. */
export function Select<Value extends string>(
  props: FieldProps<Value> & { options: readonly (readonly [Value, string])[] },
) {
  const id = useId();
  return (
    <Field {...props}>
      <label for={id}>{props.label}</label>
      <select
        id={id}
        value={props.value}
        onChange={(event) => {
          props.onChange(event.currentTarget.value as Value);
        }}
      >
        {props.options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}
