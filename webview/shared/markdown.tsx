import type { RootContent } from 'hast';
import { h, type ComponentChild } from 'preact';
import { useMemo } from 'preact/hooks';
import { safeTree } from '../../src/markdown/safe-tree';
import { Icon } from './basics';

interface MarkdownProps {
  source: string;
  openLink: (target: string) => void;
}

function draw(node: RootContent, openLink: MarkdownProps['openLink']): ComponentChild {
  if (node.type !== 'element') return node.type === 'text' ? node.value : null;
  const children = node.children.map((child) => draw(child, openLink));
  const { href, checked, start } = node.properties;
  if (node.tagName === 'input') return <Icon name={checked ? 'pass' : 'circle-large-outline'} />;
  // A ticket's own headings rank below the page's.
  if (/^h\d$/.test(node.tagName)) return <p class="heading">{children}</p>;
  if (node.tagName !== 'a') return h(node.tagName, { start }, children);
  if (typeof href !== 'string' || href.startsWith('#')) return children;
  // With no href, the editor cannot follow the link by itself; the extension checks it again first.
  const open = (event: Event) => {
    if (!(event instanceof KeyboardEvent) || event.key === 'Enter') openLink(href);
  };
  return (
    <span class="link" role="link" tabIndex={0} title={href} onClick={open} onKeyDown={open}>
      {children}
    </span>
  );
}

export function Markdown({ source, openLink }: MarkdownProps) {
  const tree = useMemo(() => safeTree(source), [source]);
  return <div class="markdown">{tree ? tree.children.map((node) => draw(node, openLink)) : <pre>{source}</pre>}</div>;
}
