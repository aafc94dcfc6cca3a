import assert from 'node:assert/strict';
import { eventually } from './eventually';

/** The ticket editor that is on show, once it has drawn this ticket. */
export async function ticketPage(editor, title) {
  const page = editor.webview();
  await page.getByRole('heading', { level: 1, name: title, exact: true }).waitFor();
  return page;
}

export const finishPage = (editor, mapTitle) => ticketPage(editor, `Finish “${mapTitle}”`);

export const field = (page, label) => page.getByRole('textbox', { name: label, exact: true });
export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

/** Fills a form by its labels: text for a text box, `true` for a check box, `{ choose }` for a list. */
export async function fill(page, values) {
  for (const [label, value] of Object.entries(values)) {
    if (value === true) await page.getByRole('checkbox', { name: label }).click();
    else if (value.choose) await page.getByRole('combobox', { name: label }).selectOption(value.choose);
    else await type(field(page, label), value);
  }
}

/** The workbench moves the focus when it reveals a tab or closes a dialog, and text that is typed then goes nowhere. */
function type(box, text) {
  return eventually(async () => {
    await box.fill(text);
    assert.equal(await box.inputValue(), text);
  });
}

export async function advance(editor, title) {
  await editor.clickInlineAction(title, 'Advance');
  return ticketPage(editor, title);
}

export async function resolve(editor, title, values, button = 'Resolve') {
  const page = await advance(editor, title);
  await fill(page, values);
  await press(page, button);
  await page.locator('.result').waitFor();
  return page;
}
