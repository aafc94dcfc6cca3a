import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { Question } from '../../../src/model/conversation';
import { Markdown } from '../markdown';
import type { Talking } from './use-conversation';

const FIELDS = 'vscode-text-area, vscode-text-field, select';

/** Gives the focus to what now waits for the person, unless they are typing or are in another tab. */
export function useAttention() {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const { activeElement } = document;
    const isTyping = activeElement?.matches(FIELDS) && (activeElement as HTMLInputElement).value !== '';
    if (isTyping) return;
    if (document.hasFocus()) element.current?.focus({ preventScroll: true });
    element.current?.scrollIntoView({ block: 'nearest' });
  }, []);
  return element;
}

export function OpenQuestion({ question, pending, reply, act }: Talking & { question: Question }) {
  const group = useAttention();
  useLayoutEffect(() => {
    const pickByNumber = ({ key, repeat, ctrlKey, metaKey, altKey }: KeyboardEvent) => {
      if (repeat || ctrlKey || metaKey || altKey || document.activeElement?.matches(FIELDS)) return;
      const option = /^[1-9]$/.test(key) ? question.options[Number(key) - 1] : undefined;
      if (option) reply(option.label);
    };
    document.addEventListener('keydown', pickByNumber);
    return () => {
      document.removeEventListener('keydown', pickByNumber);
    };
  });
  return (
    <div ref={group} class="question" role="group" aria-label="The agent’s question" tabIndex={-1}>
      <Markdown
        source={question.question}
        openLink={(target) => {
          act({ kind: 'open', target });
        }}
      />
      {question.options.map(({ label, detail }, at) => (
        <button
          key={label}
          type="button"
          class="option"
          aria-keyshortcuts={String(at + 1)}
          disabled={pending !== undefined}
          onClick={() => {
            reply(label);
          }}
        >
          <kbd aria-hidden="true">{at + 1}</kbd>
          <span>
            <strong>{label}</strong> {label === question.recommended && <span class="badge">Recommended</span>}
            {detail && <span class="detail">{detail}</span>}
          </span>
        </button>
      ))}
    </div>
  );
}
