/** The commands that begin a conversation, and the one that goes through all that waits for the user. */
import * as vscode from 'vscode';
import { findTicket } from '../../app/find-ticket';
import { inboxOf } from '../../dispatch/inbox';
import { talkPrompt } from '../../dispatch/prompts';
import { Blocked } from '../../model/errors';
import { isKnownType, isFinished, type Ticket } from '../../model/ticket';
import { conversationOf } from '../../runners/builtin/conversation-store';
import { passClaimTo, startTalk } from '../../runners/builtin/talks';
import type { App, OnMap } from '../app';
import { chooseAgent } from '../dispatch/choose-agent';
import { commandFor, placeOf } from '../dispatch/needs-you';
import { isRead, type ReadMap } from '../maps';
import { confirm, offer } from '../notices';
import { showChart } from '../panels/chart-panel';
import { unfinishedChartTalk } from '../panels/chart-talk';
import { askText, chooseTicket } from '../target';
import { requireTrust } from '../write-guard';
import { chooseFolder } from './agents';
import { advance } from './claims';

/** The talk of an earlier claim on a ticket that has not been finished since. */
async function interruptedTalk(app: App, map: ReadMap, ticket: Ticket) {
  const found = (await app.dispatch.conversations())?.about(map.location, ticket);
  return found?.record.talk && !(await conversationOf(found.session).read()).isEnded ? found : undefined;
}

export async function talkItThrough({ app, map, target }: OnMap): Promise<void> {
  requireTrust();
  const { route, effort } = map.assessment;
  const chosen = await chooseTicket(map, target, {
    prompt: 'Talk through which ticket?',
    none: 'No ticket can be worked now.',
    fits: (one) =>
      !one.isReadinessGate &&
      one.type !== 'BUILD' &&
      (route.frontier.includes(one) || (!isFinished(one) && !!app.claims.tokenFor(one))),
  });
  if (chosen.isReadinessGate) throw new Blocked('Readiness is the acceptor’s own decision. Use Advance.');
  if (chosen.type === 'BUILD') throw new Blocked('A build ticket asks nothing. Use Work on This with Agent.');
  const earlier = await interruptedTalk(app, map, chosen);
  const settings = earlier?.record.settings ?? (await chooseAgent());
  if (!earlier && (!chosen.isTrusted || !effort.isTrusted))
    await confirm(
      `Give an agent the text of “${chosen.title}”?`,
      'Someone without write access wrote or last edited this ticket or its map. Read both first, since text can mislead an agent.',
      'Give It',
    );
  await advance({ app, map, target: { handle: chosen.handle } });
  const ticket = findTicket(map.assessment.effort, chosen.handle);
  const [token, { type }] = [app.claims.tokenFor(ticket), ticket];
  if (token === undefined || !isKnownType(type))
    throw new Blocked(`“${ticket.title}” changed meanwhile. Look at it again.`);
  const talk = { kind: 'ticket', map: map.location, handle: ticket.handle, token } as const;
  if (earlier) {
    if (earlier.isOver) await passClaimTo(earlier.session, talk);
  } else {
    const launcher = await app.dispatch.launcher();
    await startTalk(app.dispatch.stateFolder, await app.dispatch.installedCli(), {
      talk,
      checkout: map.checkout,
      settings,
      type,
      effort: map.assessment.effort,
      prompt: (dispatchId) =>
        talkPrompt({ tracker: map.tracker, route: map.assessment.route, ticket, launcher, dispatchId }),
    });
  }
  await (await app.dispatch.conversations())?.reread();
}

export async function chartWithAgent(app: App): Promise<void> {
  requireTrust();
  if (unfinishedChartTalk(app)) {
    await showChart(app);
    return;
  }
  const [checkout, settings] = [await chooseFolder(), await chooseAgent()];
  const sentence = await askText({
    prompt: 'What is the effort, in a sentence? The agent will ask you the rest.',
    validateInput: (typed) => (typed.trim() === '' ? 'Say where you want to end up.' : undefined),
  });
  await (await showChart(app)).beginTalk(sentence.trim(), checkout, settings);
}

/** Those that Answer Next has shown in this round, so that one which is left for later does not hide the rest. */
const shown = new Set<string>();

export async function answerNext(app: App): Promise<void> {
  await app.dispatch.sync();
  const maps = app.maps.all.filter(isRead).filter((map) => !app.maps.isHidden(map));
  const routes = new Map(maps.map(({ location, assessment }) => [location, assessment.route]));
  const items = inboxOf({ routes, bindings: [], reports: [], conversations: [...app.dispatch.needs.values()] });
  const keyOf = (item: (typeof items)[number]) => [placeOf(item), item.why, app.dispatch.needAt(item)?.detail].join();
  if (items.every((item) => shown.has(keyOf(item)))) shown.clear();
  const next = items.find((item) => !shown.has(keyOf(item)));
  if (next) {
    shown.add(keyOf(next));
    const need = app.dispatch.needAt(next);
    const { map, handle } = next;
    await vscode.commands.executeCommand(need ? commandFor(need) : 'wayfinder.openTicket', { map, handle });
  } else if (unfinishedChartTalk(app)) await showChart(app);
  else {
    const canAdvance = [...routes.values()].some(({ frontier }) => frontier.length > 0);
    const toAdvance = { Advance: () => vscode.commands.executeCommand('wayfinder.advance') };
    offer('info', 'Nothing waits for you.', canAdvance ? toAdvance : {});
  }
}
