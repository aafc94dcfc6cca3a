import * as vscode from 'vscode';
import { finishMessages } from '../../../webview/finish/messages';
import type { FromFinish, Reply, Request, ToFinish } from '../../../webview/finish/messages';
import type { Completion } from '../../app/completion';
import { findFog } from '../../app/find-ticket';
import { finish, stateMissing } from '../../app/operations/finish';
import { dropFog, graduateFog, ruleOutFog } from '../../app/operations/fog';
import { reopen, stillHolds } from '../../app/operations/restate';
import { settleFollowUps } from '../../app/operations/settle-follow-ups';
import { Blocked, InputError, messageOf } from '../../model/errors';
import { isClosedByOwner, shownRoute } from '../../model/finishing';
import { changedParts } from '../../model/shown-route';
import { hasMap } from '../../model/spec';
import type { App, OnMap } from '../app';
import type { ReadMap } from '../maps';
import { showCompletion, showFailure } from '../notices';
import { perform } from '../perform';
import { chooseMap } from '../target';
import { requireTrust } from '../write-guard';
import { finishView } from './finish-view';
import { onePagePerMap } from './map-pages';
import { followLink } from './ticket-links';

async function carryOut(map: ReadMap, request: Request): Promise<Completion> {
  switch (request.type) {
    case 'finish':
      return perform(map, finish, request);
    case 'save':
      return perform(map, stateMissing, request);
    case 'still-holds':
      return perform(map, stillHolds, request);
    case 'reopen':
      return perform(map, reopen, request);
    case 'follow-ups':
      return perform(map, settleFollowUps, request);
    case 'drop-fog':
      return perform(map, dropFog, request);
    case 'rule-out-fog':
      if (request.outOfScope?.length) await perform(map, stateMissing, { typed: { outOfScope: request.outOfScope } });
      return perform(map, ruleOutFog, request);
    case 'ticket-fog': {
      const { fog, title, kind: type } = request;
      const question = findFog(map.assessment.effort, fog).plain;
      return perform(map, graduateFog, { fog, tickets: [{ title, question, type, blockers: [] }] });
    }
  }
}

/** Whether the request can have changed this part of the route. Any other change is someone else's. */
function isOwn(request: Request, key: string, created: string[]): boolean {
  if (request.type === 'finish') return false;
  if (request.type === 'save') return key in request.typed;
  if (created.includes(key)) return true;
  if ('fog' in request) return key.startsWith('fog ') || (request.type === 'rule-out-fog' && key === 'outOfScope');
  if (request.type === 'follow-ups') return /^(fog|doubt) /.test(key);
  return key.startsWith('doubt ') || (request.type === 'reopen' && key === `ticket ${request.ticket}`);
}

async function answer(app: App, map: ReadMap, request: Request): Promise<Reply> {
  const before = shownRoute(map.assessment.route);
  try {
    requireTrust();
    const completion = await carryOut(map, request);
    showCompletion(map, completion);
    const after = shownRoute(map.assessment.route);
    const created = (completion.created ?? []).map(({ handle }) => `ticket ${handle}`);
    const own = changedParts(before, after).filter((key) => isOwn(request, key, created));
    return { own: own.map((key) => ({ key, before: before[key], after: after[key] })) };
  } catch (error) {
    const fields = error instanceof Blocked ? error.fields : {};
    // The notification offers the remedy, such as signing in, and is seen even if the page has been hidden.
    if (Object.keys(fields).length === 0) showFailure(app, error);
    return { own: [], refusal: { message: messageOf(error), fields } };
  }
}

async function receive(app: App, location: string, message: FromFinish, post: (message: ToFinish) => void) {
  const map = await chooseMap(app.maps, { map: location });
  const run = (name: string, handle?: string) =>
    vscode.commands.executeCommand(`wayfinder.${name}`, { map: location, handle });
  if (message.type === 'command') await run(message.name);
  else if (message.type === 'open') await run('openTicket', message.handle);
  else if (message.type === 'open-link') await followLink(map, message.from, message.target);
  else if (message.type === 'open-packet') await run('openSource', map.assessment.effort.handoff?.handle);
  else if (message.type === 'close-map') await map.close?.();
  else if (message.type !== 'ready') post({ reply: await answer(app, map, message) });
}

/** The name that the user had on each map when its page was opened. */
const users = new Map<string, string>();

const showPage = onePagePerMap<FromFinish, ToFinish>({
  name: 'finish',
  label: 'Finish',
  messages: finishMessages,
  viewOf: (_, map) => ({ view: finishView(map, map.login ?? users.get(map.location)) }),
  viewOfError: (error) => ({ error }),
  receive,
});

export async function showFinishPage(app: App, location: string, restored?: vscode.WebviewPanel): Promise<void> {
  const map = app.maps.get(location);
  if (map && !map.server && vscode.workspace.isTrusted) {
    users.set(location, await map.userName());
    // A page that was opened before the workspace was trusted is drawn again.
    app.maps.put(map);
  }
  showPage(app, location, restored);
}

export async function showFinish({ app, map }: OnMap): Promise<void> {
  // The kept reading of a map on a server is shown at once, and the page points out what the new one changes.
  if (map.server) void map.refresh();
  else await map.refresh();
  const { effort } = map.assessment;
  if (!hasMap(effort)) throw new InputError(`“${effort.title}” is a spec with no map, so it has no route to finish.`);
  if (isClosedByOwner(effort)) await vscode.commands.executeCommand('wayfinder.showBrief', { map: map.location });
  else await showFinishPage(app, map.location);
}
