/** The commands that bring the user's own agent to a map, with no dispatch. */
import * as vscode from 'vscode';
import { Blocked } from '../../model/errors';
import { chartPrompt, workPrompt } from '../../model/instructions';
import { shorten } from '../../model/words';
import { leaveBrief } from '../../runners/builtin/attended';
import { claimTicket } from '../../workflow/claim';
import type { App } from '../app';
import { chooseAgent } from '../dispatch/choose-agent';
import { offerWhenCharted } from '../dispatch/offer';
import { openTerminal } from '../dispatch/terminal';
import { copy } from '../notices';
import { chooseMap, chooseTicket, orCancel, type Target } from '../target';
import { workspaceRoots } from '../workspace';
import { requireTrust } from '../write-guard';

async function chooseWork(app: App, target: Target) {
  const map = await chooseMap(app.maps, target);
  const { frontier } = map.assessment.route;
  const ticket = await chooseTicket(map, target, {
    prompt: 'Which ticket?',
    none: 'Nothing is on the frontier.',
    fits: (other) => frontier.includes(other),
  });
  if (ticket.type === 'OTHER') throw new Blocked(`“${ticket.title}” needs a type first. Use Edit Ticket.`);
  return { map, ticket };
}

export async function chooseFolder(): Promise<string> {
  const [only, other] = workspaceRoots();
  if (only === undefined) throw new Blocked('Open a folder first.');
  return other === undefined ? only : (await orCancel(vscode.window.showWorkspaceFolderPick())).uri.fsPath;
}

/** Not every agent can be handed an MCP server when it is started. */
async function withCommandLine(app: App, prompt: string): Promise<string> {
  const launcher = await (await app.dispatch.service()).dispatcher.launcher();
  return `${prompt}\n\nWithout the wayfinder tools, use the same operations as commands: ${JSON.stringify(launcher)} --help`;
}

export async function chartWithAgent(app: App): Promise<void> {
  requireTrust();
  const [cwd, settings] = [await chooseFolder(), await chooseAgent()];
  const idea = await orCancel(
    vscode.window.showInputBox({
      prompt: 'What is the effort, in a sentence? The agent will ask you the rest.',
      ignoreFocusOut: true,
    }),
  );
  const terminal = await openTerminal(
    app,
    'Wayfinder: chart',
    cwd,
    'agent',
    await leaveBrief(app.dispatch.stateFolder, {
      settings,
      cwd,
      prompt: await withCommandLine(app, chartPrompt(idea)),
    }),
  );
  offerWhenCharted(app, terminal);
}

export async function workWithAgent(app: App, target: Target): Promise<void> {
  requireTrust();
  const { map, ticket } = await chooseWork(app, target);
  const settings = await chooseAgent();
  const { token } = await claimTicket(map.tracker, `${await map.userName()} with ${settings.agent}`, ticket.handle);
  // The user may still answer it in the editor, with no takeover.
  await app.claims.remember(token);
  const brief = await leaveBrief(app.dispatch.stateFolder, {
    settings,
    cwd: map.checkout,
    prompt: await withCommandLine(app, workPrompt(map.location, ticket, token)),
  });
  await openTerminal(app, shorten(ticket.title, 30), map.checkout, 'agent', brief);
  await map.refresh();
}

/** For an agent that runs anywhere else. With no map, it is the prompt for charting one. */
export async function copyPrompt(app: App, target: Target): Promise<void> {
  const work = app.maps.all.length === 0 ? undefined : await chooseWork(app, target);
  const prompt = work ? workPrompt(work.map.location, work.ticket, app.claims.tokenFor(work.ticket)) : chartPrompt('');
  await copy('Prompt', await withCommandLine(app, prompt));
}
