import { useEffect } from 'preact/hooks';
import { Notice } from '../shared/basics';
import type { Page } from './session';

/** The reasons for a refusal that no field on show can carry. */
export function Refusal({ refusal, of, shown }: Pick<Page, 'refusal'> & { of: string; shown: string[] }) {
  useEffect(() => {
    document.querySelector<HTMLElement>('.field.invalid > :not(label, p)')?.focus();
  }, [refusal?.message]);
  if (refusal?.of !== of) return null;
  const all = Object.entries(refusal.fields);
  const text =
    all.length === 0
      ? refusal.message
      : all.flatMap(([name, message]) => (shown.includes(name) ? [] : [message])).join(' ');
  return text ? <Notice level="error">{text}</Notice> : null;
}
