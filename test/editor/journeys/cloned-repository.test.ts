import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CARELESS_PATH, cloneHostileRepository, NO_HARM } from '../../support/cloned-repository';
import { mapPage } from '../../support/drawn-maps';
import { eventually, openEditor } from '../../support/editor';
import { ticketPage } from '../../support/ticket-steps';

describe('a cloned repository', () => {
  let clone, editor;
  beforeEach(async function () {
    // Its programs are shell scripts.
    if (process.platform === 'win32') this.skip();
    clone = await cloneHostileRepository();
  });
  afterEach(async () => {
    await editor?.close();
    await clone?.close();
  });

  const runsFile = () => join(clone.root, 'runs');
  const runs = () => readFileSync(runsFile(), 'utf8').trim().split('\n').map(JSON.parse);

  async function openAndLookAround(settings) {
    editor = await openEditor({
      folder: clone.folder,
      viewport: { width: 1280, height: 1100 },
      env: { HOME: clone.root, PATH: `${CARELESS_PATH}:${dirname(process.execPath)}` },
      settings: {
        // The editor's own use of git is not under test.
        'git.enabled': false,
        'terminal.integrated.gpuAcceleration': 'off',
        'wayfinder.agent.command': ['node', resolve('test/support/scripted-agent.cjs'), runsFile()],
        ...settings,
      },
    });
    await editor.openView();
    assert.match(await editor.tooltipOf('Choose the oven'), /rents/);
    await editor.clickRow('Choose the oven');
    await (
      await ticketPage(editor, 'Choose the oven')
    )
      .getByRole('link', { name: 'oven', exact: true })
      .first()
      .waitFor();
    await editor.runCommand('Wayfinder: Show Map');
    await mapPage(editor, 'Bakery');
    await editor.statusBar.getByText('Dispatch: off').waitFor();
    assert.deepEqual([clone.harm(), existsSync(runsFile())], [NO_HARM, false]);
  }

  it('starts nothing and reaches nobody while it is not trusted', async function () {
    this.timeout(200_000);
    await openAndLookAround({
      'security.workspace.trust.enabled': true,
      'security.workspace.trust.startupPrompt': 'never',
    });
    await editor.statusBar.getByText('Dispatch: off').click();
    await editor.notification('not trusted').waitFor();
    assert.deepEqual([clone.harm(), existsSync(join(editor.globalStorage, 'dispatch.json'))], [NO_HARM, false]);
  });

  it('chooses no host, runner, agent or program when it is trusted, even once dispatch is on', async function () {
    this.timeout(300_000);
    await openAndLookAround();
    await editor.runCommand('Wayfinder: Set GitHub Token');
    await editor.quickInput.getByText('Token for github.com').waitFor();
    await editor.page.keyboard.press('Escape');

    /** The editor asks which agent only where another is installed. */
    const chooseOwnAgentBefore = async (next) => {
      const question = editor.quickInput.getByPlaceholder('Which agent?');
      await question.or(next).first().waitFor();
      if (await question.isVisible()) await editor.pick('Custom command');
    };
    const greeting = editor.page.locator('.xterm-rows').getByText('Gas or electric?');
    await editor.clickContextMenu('Choose the oven', 'Work on This with Agent');
    await chooseOwnAgentBefore(greeting);
    await greeting.waitFor();

    await editor.statusBar.getByText('Dispatch: off').click();
    await chooseOwnAgentBefore(editor.quickInput.getByPlaceholder('What may workers do'));
    await editor.pick('Read, and search the web');
    await editor.pick('Unattended tickets only');
    await editor.pick('No, I verify it');
    await editor.pick('Use Wayfinder’s built-in instructions');
    await editor.clickDialogButton('Turn On');
    const modes = () => runs().map(({ mode }) => mode);
    await eventually(() => assert.equal(modes()[1], 'start'));
    await editor.sideBar.getByText('ended with no result').first().waitFor();
    assert.deepEqual(modes(), ['interactive', 'start', 'resume']);
    assert.deepEqual(clone.harm(), NO_HARM);
  });
});
