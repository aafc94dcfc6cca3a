import type { Root } from 'hast';
import rehypeSanitize from 'rehype-sanitize';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import remarkRehype from 'remark-rehype';
import { isUrl } from './inline';
import { isTangled } from './tangle';

const DEEPEST_NESTING = 40;

/** A web page, a mail address or a path. Never `command:`, `javascript:` or a network share. */
export function isSafeLink(target: string): boolean {
  const bare = target.replace(/[^!-\uffff]/g, '');
  return /^(?:https?|mailto):/i.test(bare) || (bare !== '' && !isUrl(bare) && !/^[/\\]{2}/.test(bare));
}

interface MarkdownNode {
  type: string;
  url?: string;
  alt?: string | null;
  value?: string;
  children?: MarkdownNode[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

/** HTML and unsafe links become the text that was typed, and an image becomes a link to it, so nothing is fetched. */
function defuse(node: MarkdownNode, source: string, depth = 0): MarkdownNode {
  if (depth > DEEPEST_NESTING) throw new RangeError('It is nested too deeply to draw.');
  const typed = () => source.slice(node.position?.start.offset, node.position?.end.offset);
  if (node.type === 'html' || node.type === 'imageReference') return { type: 'text', value: typed() };
  if (node.url !== undefined && !isSafeLink(node.url)) return { type: 'text', value: typed() };
  if (node.type === 'image')
    return { type: 'link', url: node.url, children: [{ type: 'text', value: node.alt || node.url }] };
  return node.children ? { ...node, children: node.children.map((child) => defuse(child, source, depth + 1)) } : node;
}

/** Markdown as a sanitised HTML tree, or nothing when it is too large or too tangled to render in good time. */
export function safeTree(source: string): Root | undefined {
  if (isTangled(source)) return undefined;
  try {
    const processor = remark().use(remarkGfm).use(remarkRehype).use(rehypeSanitize);
    const tree = processor.parse(source);
    return processor.runSync(defuse(tree, source) as typeof tree);
  } catch {
    return undefined;
  }
}
