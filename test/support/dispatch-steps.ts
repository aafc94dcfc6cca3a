/** The editor asks which agent only where another is installed. */
export async function chooseAgentBefore(editor, next) {
  const question = editor.quickInput.getByPlaceholder('Which agent?');
  await question.or(next).first().waitFor();
  if (await question.isVisible()) await editor.pick('Custom command');
}

/** Turns dispatch on for the window's only map, with `wayfinder.agent.command` as the agent. */
export async function dispatchToCustomCommand(editor) {
  await editor.statusBar.getByText('Dispatch: off').click();
  await chooseAgentBefore(editor, editor.quickInput.getByPlaceholder('What may workers do'));
  await editor.pick('Read, and search the web');
  await editor.pick('All four types');
  await editor.pick('No, I verify it');
  await editor.pick('Use Wayfinder’s built-in instructions');
  await editor.clickDialogButton('Turn On');
}
