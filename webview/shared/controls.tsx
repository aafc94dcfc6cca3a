import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren } from 'preact';

provideVSCodeDesignSystem().register(vsCodeButton());

export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function Button({ children, onClick }: { children: ComponentChildren; onClick: () => void }) {
  return h('vscode-button', { appearance: 'secondary', onClick }, children);
}

/** Looks like a link, and asks the extension to open something. */
export function Link({ children, onClick }: { children: ComponentChildren; onClick: () => void }) {
  return (
    <button type="button" class="link" onClick={onClick}>
      {children}
    </button>
  );
}
