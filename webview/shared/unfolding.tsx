import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Opens when `when` becomes true. Only the person folds it, so it never closes under the caret or on a running turn. */
export function Unfolding({ when, ...rest }: { when: boolean; class?: string; children: ComponentChildren }) {
  const details = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    if (when && details.current) details.current.open = true;
  }, [when]);
  return <details ref={details} {...rest} />;
}
