/** The project's own pages, as GitHub reads them. */
import { readFileSync } from 'node:fs';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];
const textOf = (node) => node.value ?? (node.children ?? []).map(textOf).join('');

export function nodesIn(file, ...types) {
  return descendants(remark().use(remarkGfm).parse(readFileSync(file, 'utf8'))).filter(({ type }) =>
    types.includes(type),
  );
}

/** The rows, as lists of texts, of every table whose first column has this heading. */
export function rowsUnder(heading, file) {
  return nodesIn(file, 'table')
    .map((table) => table.children.map((row) => row.children.map(textOf)))
    .flatMap(([head, ...rows]) => (head[0] === heading ? rows : []));
}

export function anchorsIn(file) {
  const slugs = nodesIn(file, 'heading').map((heading) =>
    textOf(heading)
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, at) => {
    const repeats = slugs.slice(0, at).filter((earlier) => earlier === slug).length;
    return repeats === 0 ? slug : `${slug}-${repeats}`;
  });
}
