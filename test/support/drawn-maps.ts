const TYPES = ['grilling', 'research', 'prototype', 'task'];
const TITLES = [
  'Choose the oven',
  'Compare flour prices across the three mills that deliver',
  '选择面包店的名字和招牌的样式',
  'Try a menu',
];

export const ticketFile = (title, type, status, blockers = []) =>
  `# ${title}\n\nType: ${type}\nStatus: ${status}\nBlocked by: ${blockers.join(', ') || 'none'}\n\n## Question\n\nWhat?\n` +
  (status === 'resolved' ? '\n## Answer\n\nThe cheaper one.\n' : '');

/** The files of a map with `count` tickets, of which the first 40% are resolved. */
export function sizedMap(count, folder = `.scratch/size-${count}`) {
  const files = {
    [`${folder}/map.md`]: `# Size ${count}\n\n## Destination\n\nThe bakery is open.\n\n## Not yet specified\n\n- Deliveries\n`,
  };
  const reach = Math.ceil(Math.sqrt(count) * 1.5);
  for (let id = 1; id <= count; id++) {
    const blockers = [id - reach + (id % 3), id % 4 === 0 && id - reach - 2].filter((other) => other > 0 && other < id);
    const status = id <= count * 0.4 ? 'resolved' : 'open';
    files[`${folder}/issues/${id}-ticket.md`] = ticketFile(`${TITLES[id % 4]} ${id}`, TYPES[id % 4], status, blockers);
  }
  return files;
}

export const card = (page, title) => page.locator('.card', { has: page.getByText(title, { exact: true }) });

export async function mapPage(editor, title) {
  const page = editor.webview();
  await page.getByRole('heading', { level: 1, name: title, exact: true }).waitFor();
  await page.locator('.destination').waitFor({ state: 'attached' });
  return page;
}
