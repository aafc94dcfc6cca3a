// The Chart form and the follow-up commands, as a person uses them.
import { eventually } from './editor';
import { field, press } from './ticket-steps';

const TYPE_LABELS = {
  DECISION: 'Decision',
  EVIDENCE: 'Evidence',
  PROTOTYPE: 'Prototype',
  PREREQUISITE: 'Prerequisite',
};

/** Waits for the form to show, and returns its page. */
export async function chartPage(editor) {
  return eventually(async () => {
    await editor.webview().getByRole('heading', { name: 'Chart a map' }).waitFor({ timeout: 3000 });
    return editor.webview();
  });
}

export async function openChart(editor) {
  await editor.runCommand('Wayfinder: Chart');
  return chartPage(editor);
}

async function unfold(page, title) {
  const summary = page.locator('details:not([open]) > summary', { has: page.getByText(title, { exact: true }) });
  if ((await summary.count()) > 0) await summary.click();
}

/** Lists are arrays. A ticket is `{ title, question?, type?, blockers? }`, and its blockers are earlier titles. */
export async function fillChart(page, { tickets = [], decisions = [], ...texts }) {
  const places = {
    name: ['Name'],
    destination: ['Destination'],
    scope: ['Scope', 'Scope and acceptance'],
    acceptance: ['Acceptance', 'Scope and acceptance'],
    acceptor: ['Product acceptor', 'Scope and acceptance'],
    fog: ['What is still unclear', 'Fog'],
    outOfScope: ['What is left out', 'Out of scope'],
    notes: ['Constraints, context and links', 'Notes'],
  };
  for (const [key, value] of Object.entries(texts)) {
    const [label, section] = places[key];
    if (section) await unfold(page, section);
    await field(page, label).fill([value].flat().join('\n'));
  }
  for (const value of decisions)
    await field(await addCard(page, 'Accepted decisions', 'Decision'), 'What was accepted').fill(value);
  for (const { title, question = '', type = 'DECISION', blockers = [] } of tickets) {
    const card = await addCard(page, 'First tickets', 'Ticket');
    await field(card, 'Title').fill(title);
    await field(card, 'Question').fill(question);
    await card.getByLabel('Type').selectOption(type);
    for (const name of blockers) await card.getByRole('checkbox', { name }).click();
  }
}

async function addCard(page, section, kind) {
  await unfold(page, section);
  const count = await page.getByRole('group', { name: new RegExp(`^${kind} \\d+$`) }).count();
  await press(page, `Add ${kind}`);
  return page.getByRole('group', { name: `${kind} ${count + 1}`, exact: true });
}

export async function previewChart(page) {
  await press(page, 'Preview');
  await page.getByRole('heading', { name: /^Preview/ }).waitFor();
}

/** From the palette to the map's row in the tree. `home` is a label under "Keep it in"; `grant` expects that question. */
export async function chartMap(editor, { home, grant, ...input }) {
  const page = await openChart(editor);
  if (home) await page.getByLabel('Keep it in').selectOption({ label: home });
  await fillChart(page, input);
  await previewChart(page);
  await press(page, 'Chart');
  if (grant) await editor.clickDialogButton('Allow');
  // Writes to GitHub are a second apart.
  await editor.row(input.name).waitFor({ timeout: 90_000 });
}

/** Answers the questions about a new ticket. Give `blockers`, even an empty list, when the map has other tickets. */
export async function answerTicket(editor, { title, question = '', type = 'DECISION', blockers }) {
  await editor.answerInput('Title of the ticket', title);
  await editor.answerInput('The question that it answers', question);
  await editor.pick(TYPE_LABELS[type]);
  if (!blockers) return;
  const filter = editor.quickInput.getByPlaceholder('What must finish first?');
  for (const blocker of blockers) {
    await filter.fill(blocker);
    await editor.pick(blocker);
  }
  await filter.press('Enter');
}

export async function graduateFog(editor, fog, tickets) {
  await editor.clickInlineAction(fog, 'Turn Fog into Tickets');
  for (const ticket of tickets) {
    await answerTicket(editor, { blockers: [], ...ticket });
    await editor.pick(ticket === tickets.at(-1) ? /^Create \d+ tickets?$/ : 'Add another ticket');
  }
  await editor.row(fog).waitFor({ state: 'detached' });
}

/** The successor is a new ticket, the title of one that exists, or nothing. What rested on it is then left listed. */
export async function supersede(editor, title, reason, successor) {
  await editor.runCommand('Wayfinder: Supersede Ticket');
  await editor.pick(title);
  await editor.answerInput('Why does it no longer hold?', reason);
  await editor.pick({ object: 'A new ticket', string: 'An existing ticket', undefined: 'Nothing' }[typeof successor]);
  if (typeof successor === 'string') await editor.pick(successor);
  else if (successor) await answerTicket(editor, successor);
}

export async function handOffAsBlocked(editor) {
  await editor.runCommand('Wayfinder: Hand Off');
  await editor.pick('Save a BLOCKED packet');
  await editor.notification('packet is saved').waitFor();
}
