// Mocha's root hooks for the journeys.
import { openWindows, startSharedEditor, stopSharedEditor } from './editor';

let openBeforeTest = new Set();

export const mochaHooks = {
  beforeAll: startSharedEditor,

  beforeEach() {
    openBeforeTest = new Set(openWindows);
  },

  async afterEach() {
    if (this.currentTest.state === 'failed') await photographWindows(this.currentTest.fullTitle());
    // A window that a `before` hook opened is left for the tests that follow.
    for (const editor of [...openWindows]) if (!openBeforeTest.has(editor)) await editor.close();
  },

  afterAll: stopSharedEditor,
};

async function photographWindows(title) {
  const slug = title.toLowerCase().replace(/\W+/g, '-').slice(0, 100);
  for (const [index, editor] of [...openWindows].entries()) {
    const path = await editor.screenshot(`failed-${slug}-${index + 1}`).catch((error) => `none (${error.message})`);
    console.log(`      Screenshot: ${path}`);
  }
}
