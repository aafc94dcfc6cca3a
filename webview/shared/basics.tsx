/** What a page can show without the toolkit, which is slow to start. */
import type { ComponentChildren } from 'preact';

export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function IconButton({ icon, label, onClick }: { icon: string; label: string; onClick: () => void }) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

/** Looks like a link, and asks the extension to do something. */
export function Link({ children, onClick }: { children: ComponentChildren; onClick: () => void }) {
  return (
    <button type="button" class="link" onClick={onClick}>
      {children}
    </button>
  );
}

export function Notice({
  level,
  children,
}: {
  level: 'info' | 'warning' | 'error' | 'pass';
  children: ComponentChildren;
}) {
  return (
    <div class={`notice ${level}`} role={level === 'error' ? 'alert' : 'status'}>
      <Icon name={level} />
      <div>{children}</div>
    </div>
  );
}
