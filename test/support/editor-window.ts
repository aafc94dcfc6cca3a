// What a person can do in one VS Code window. The workbench's selectors are kept here, out of the journeys.
import { join } from 'node:path';
import { cache } from '../../scripts/lib/project.mjs';
import { eventually } from './eventually';

const LOAD_TIMEOUT_MS = 120_000;
/** For a step that is tried again, because the workbench redraws and moves the focus while it starts. */
const ATTEMPT = { timeout: 3000 };

const escapeRegExp = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
/** Labels are whole strings or regular expressions. */
const whole = (label) => (label instanceof RegExp ? label : new RegExp(`^\\s*${escapeRegExp(label)}\\s*$`));

export class EditorWindow {
  #themeSelector;
  #onClosed;

  constructor(page, { folder, globalStorage, themeSelector, onClosed }) {
    this.page = page;
    this.folder = folder;
    this.globalStorage = globalStorage;
    this.quickInput = page.locator('.quick-input-widget');
    this.sideBar = page.locator('.part.sidebar');
    this.statusBar = page.locator('.part.statusbar');
    this.dialog = page.locator('.monaco-dialog-box');
    this.#themeSelector = themeSelector;
    this.#onClosed = onClosed;
    // The browser asks before leaving a page that has unsaved changes.
    page.on('dialog', (dialog) => dialog.accept());
  }

  async load(url) {
    await this.page.goto(url, { timeout: LOAD_TIMEOUT_MS });
    await this.#started();
  }

  async #started() {
    const workbench = this.page.locator(`.monaco-workbench${this.#themeSelector}`);
    await workbench.locator('.part.statusbar').waitFor({ timeout: LOAD_TIMEOUT_MS });
    await this.page.waitForFunction(() => performance.getEntriesByName('code/didLoadExtensions').length > 0);
  }

  /** The editor's own command, which unlike leaving the page saves the window's state first. */
  async reload() {
    const loaded = this.page.waitForEvent('load', { timeout: LOAD_TIMEOUT_MS });
    await this.runCommand('Developer: Reload Window');
    await loaded;
    await this.#started();
  }

  async close() {
    if (this.page.isClosed()) return;
    try {
      await this.#leave();
    } finally {
      await this.page.context().close();
      await this.#onClosed();
    }
  }

  /** A page that is just closed looks like a lost connection, and its extension host would wait hours for it. */
  async #leave() {
    await this.page.goto('about:blank');
  }

  /** Runs a command by its full title in the palette, such as "Wayfinder: Assess". */
  async runCommand(title) {
    const input = this.quickInput.locator('.quick-input-box input');
    const item = this.#quickPickItem(title);
    await eventually(async () => {
      // The palette lists the commands that were enabled when it opened, so each attempt opens it anew.
      if (await this.quickInput.isVisible()) await input.press('Escape', ATTEMPT);
      await this.page.keyboard.press('F1');
      await input.fill(`>${title}`, ATTEMPT);
      await item.click(ATTEMPT);
    });
    await this.quickInput.getByPlaceholder('Type the name of a command to run.').waitFor({ state: 'hidden' });
  }

  /** Fills in and accepts the input box whose title, prompt or placeholder contains `prompt`. */
  async answerInput(prompt, text) {
    const input = this.quickInput
      .filter({ hasText: prompt })
      .or(this.quickInput.filter({ has: this.page.getByPlaceholder(prompt) }))
      .locator('.quick-input-box input');
    await input.fill(text);
    await input.press('Enter');
    // The box stays until the extension has validated the text, and a next step could cancel it.
    await input.waitFor({ state: 'hidden' });
  }

  async pick(label) {
    await this.#quickPickItem(label).click();
  }

  #quickPickItem(label) {
    return this.quickInput.locator('.monaco-list-row .label-name', { hasText: whole(label) }).first();
  }

  async openView(name = 'Wayfinder') {
    const tab = this.page.locator('.part.activitybar').getByRole('tab', { name: new RegExp(`^${escapeRegExp(name)}`) });
    // A click on the view that is showing would close it.
    if ((await tab.getAttribute('aria-expanded')) !== 'true') await tab.click();
    await this.sideBar.locator('.composite.title h2', { hasText: name }).waitFor();
  }

  /** The first row in the side bar with this label. Only rows that fit in the viewport exist. */
  row(label) {
    const name = this.page.locator('.label-name', { hasText: whole(label) });
    return this.sideBar.getByRole('treeitem').filter({ has: name }).first();
  }

  /** The side bar's rows from top to bottom, as `{ label, description, level }`. The top level is 1. */
  rows() {
    return this.sideBar.getByRole('treeitem').evaluateAll((rows) =>
      rows
        .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
        .map((row) => ({
          label: row.querySelector('.label-name')?.textContent.trim() ?? '',
          description: row.querySelector('.label-description')?.textContent.trim() ?? '',
          level: Number(row.getAttribute('aria-level')),
        })),
    );
  }

  /** The labels of the rows directly under a row, as they are now. Use it inside `eventually`. */
  async childrenOf(label) {
    const rows = await this.rows();
    const start = rows.findIndex((row) => whole(label).test(row.label));
    if (start < 0) throw new Error(`No row "${label}" among: ${rows.map((row) => row.label).join(', ')}`);
    const { level } = rows[start];
    const end = rows.findIndex((row, index) => index > start && row.level <= level);
    const descendants = rows.slice(start + 1, end < 0 ? undefined : end);
    return descendants.filter((row) => row.level === level + 1).map((row) => row.label);
  }

  async expand(label) {
    await this.setExpanded(this.row(label), true);
  }

  async collapse(label) {
    await this.setExpanded(this.row(label), false);
  }

  /** Takes a locator, for a row whose label is in both trees. */
  async setExpanded(row, expanded) {
    await eventually(async () => {
      if ((await row.getAttribute('aria-expanded', ATTEMPT)) !== String(expanded)) {
        await row.locator('.monaco-tl-twistie').click(ATTEMPT);
      }
      await row.and(this.page.locator(`[aria-expanded="${expanded}"]`)).waitFor(ATTEMPT);
    });
  }

  /** The event is sent to the row itself, since a redraw can move another under the pointer between press and release. */
  async clickRow(label) {
    await this.row(label).hover();
    await this.row(label).dispatchEvent('click');
  }

  async clickInlineAction(label, action) {
    const row = this.row(label);
    await eventually(async () => {
      await row.hover(ATTEMPT);
      await row.getByRole('button', { name: whole(action), disabled: false }).dispatchEvent('click', {}, ATTEMPT);
    });
  }

  /** The entries of a row's context menu. */
  async menuOf(label) {
    const menu = this.page.locator('.monaco-menu');
    await eventually(async () => {
      if (!(await menu.isVisible())) await this.row(label).click({ button: 'right', ...ATTEMPT });
      await menu.waitFor(ATTEMPT);
    });
    const entries = await menu.locator('.action-label:not(.separator)').allTextContents();
    await this.page.keyboard.press('Escape');
    return entries;
  }

  async clickContextMenu(label, item) {
    const click = await this.pointAtMenuEntry(label, item);
    await click();
  }

  /** `change` alters the tree. The window is kept busy until the extension host has begun to redraw, and then clicks. */
  async clickContextMenuDuringRedraw(label, item, change) {
    await this.pointAtMenuEntry(label, item);
    const entry = this.page.locator('.monaco-menu .action-label', { hasText: whole(item) });
    const isBusy = this.page.waitForEvent('console', (message) => message.text() === 'busy');
    const clicked = entry.evaluate(async (element) => {
      // A menu ignores the mouse for a moment after it opens.
      await new Promise((resolve) => setTimeout(resolve, 300));
      console.log('busy');
      for (const end = Date.now() + 2000; Date.now() < end;);
      element.dispatchEvent(new MouseEvent('mouseup', { bubbles: true }));
    });
    await isBusy;
    change();
    await clicked;
  }

  /** Opens a row's context menu, and returns a function that clicks the entry. */
  async pointAtMenuEntry(label, item) {
    const menu = this.page.locator('.monaco-menu');
    const entry = menu.locator('.action-label', { hasText: whole(item) });
    await eventually(async () => {
      if (await menu.isVisible()) await this.page.keyboard.press('Escape');
      await this.row(label).click({ button: 'right', ...ATTEMPT });
      // Until the workspace's trust is settled the entries are greyed, and an open menu does not change.
      await entry.and(menu.locator('.action-item:not(.disabled) *')).hover(ATTEMPT);
    });
    // A menu ignores the mouse for a moment after it opens.
    return () =>
      eventually(async () => {
        if (await menu.isVisible()) await entry.click(ATTEMPT);
        await menu.waitFor({ state: 'hidden', timeout: 500 });
      });
  }

  /** Hovers over a ticket's row and returns the text of its tooltip. */
  async tooltipOf(label) {
    return eventually(async () => {
      const tooltip = this.page.locator('.workbench-hover:visible');
      await this.page.mouse.move(0, 0);
      await tooltip.waitFor({ state: 'hidden', ...ATTEMPT });
      await this.row(label).locator('.label-name').hover(ATTEMPT);
      // A banner that comes or goes moves another row under the pointer.
      return tooltip.filter({ hasText: label }).innerText(ATTEMPT);
    });
  }

  async clickDialogButton(label) {
    await this.dialog.locator('.monaco-button', { hasText: whole(label) }).click();
  }

  /** The notification whose message contains `text`. */
  notification(text) {
    return this.page.locator('.notifications-toasts .notification-list-item', { hasText: text }).first();
  }

  async clickNotificationButton(text, label) {
    await this.notification(text)
      .locator('.monaco-button', { hasText: whole(label) })
      .click();
  }

  /** A frame locator for the content of the visible webview; with several side by side, the one at `index`. */
  webview(index = 0) {
    return this.page.locator('iframe.webview:visible').nth(index).contentFrame().frameLocator('#active-frame');
  }

  readClipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  writeClipboard(text) {
    return this.page.evaluate((value) => navigator.clipboard.writeText(value), text);
  }

  /** Saves .cache/screenshots/NAME.png and returns its path. */
  async screenshot(name) {
    const path = join(cache, 'screenshots', `${name}.png`);
    await this.page.screenshot({ path });
    return path;
  }
}
