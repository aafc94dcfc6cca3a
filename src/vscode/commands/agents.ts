/** The commands that bring the user's own agent to a map, with no dispatch. */
import * as vscode from 'vscode';
import { briefedWorkPrompt } from '../../app/briefing/briefing-text';
import type { AgentSettings } from '../../dispatch/config';
import { Blocked } from '../../model/errors';
import { buildPrompt, CHART_PROMPT, workPrompt } from '../../model/instructions';
import { isBuild } from '../../model/spec';
import { shorten } from '../../model/words';
import { leaveBrief } from '../../runners/builtin/attended';
import { claim } from '../../app/operations/claim';
import type { App } from '../app';
import { chooseAgent } from '../dispatch/choose-agent';
import { openTerminal } from '../dispatch/terminal';
import { confirm, copy } from '../notices';
import { perform } from '../perform';
import { chooseFrontierTicket, chooseMap, orCancel, type Target } from '../target';
import { workspaceRoots } from '../workspace';
import { requireTrust } from '../write-guard';

async function chooseWork(app: App, target: Target) {
  const map = await chooseMap(app.maps, target);
  const ticket = await chooseFrontierTicket(map, target, 'Which ticket?');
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
  const launcher = await app.dispatch.launcher();
  return `${prompt}\n\nWithout the wayfinder tools, use the same operations as commands: ${JSON.stringify(launcher)} --help`;
}

async function startAgent(app: App, name: string, settings: AgentSettings, cwd: string, task: string) {
  const brief = await leaveBrief(app.dispatch.stateFolder, { settings, cwd, prompt: await withCommandLine(app, task) });
  return openTerminal(app, name, cwd, 'agent', brief);
}

export async function workWithAgent(app: App, target: Target): Promise<void> {
  requireTrust();
  const { map, ticket } = await chooseWork(app, target);
  const settings = await chooseAgent();
  const owner = `${await map.userName()} with ${settings.agent}`;
  const own = ticket.status === 'CLAIMED' ? app.claims.tokenFor(ticket) : undefined;
  if (own)
    await confirm(
      `Start an agent on “${ticket.title}”?`,
      'You have claimed it already. If an agent is working on it, both would.',
      'Start',
    );
  // The user may still answer it in the editor, with no takeover.
  const keepToken = (token: string) => app.claims.remember(token);
  const token = own ?? (await perform(map, claim, { ticket: ticket.handle, owner, keepToken })).token;
  const prompt = (isBuild(ticket) ? buildPrompt : workPrompt)(map.location, ticket, token);
  await startAgent(app, shorten(ticket.title, 30), settings, map.checkout, prompt);
}

/** For an agent that runs anywhere else. With no map, it is the prompt for charting one. */
export async function copyPrompt(app: App, target: Target): Promise<void> {
  const work = app.maps.all.length === 0 ? undefined : await chooseWork(app, target);
  const prompt = work
    ? briefedWorkPrompt(
        work.map.tracker,
        { route: work.map.assessment.route, ticket: work.ticket },
        app.claims.tokenFor(work.ticket),
      )
    : CHART_PROMPT;
  await copy('Prompt', await withCommandLine(app, prompt));
}
