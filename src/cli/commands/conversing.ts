/** The agent's side of a conversation, and the person's side where there is no editor. */
import { randomUUID } from 'node:crypto';
import { findTicket } from '../../app/find-ticket';
import type { Tracker } from '../../app/tracker';
import { inboxOf, type InboxItem } from '../../dispatch/inbox';
import { readQuestion } from '../../format/packets/question';
import { requireStorable } from '../../format/write/protect';
import { openQuestionIn, textOfReply, type Exchange } from '../../model/conversation';
import { Blocked, InputError, messageOf } from '../../model/errors';
import { inDependencyOrder } from '../../model/plan';
import { Route } from '../../model/route';
import { stageNamed, STAGES } from '../../model/stages';
import { oneLine, plural, shorten, titleKey } from '../../model/words';
import { conversationOf, storeQuestion } from '../../runners/builtin/conversation-store';
import { draftingSessions, waitsInDrafts } from '../../runners/builtin/draft-waits';
import { answerPermission, openPermission } from '../../runners/builtin/permissions';
import { reply } from '../../runners/builtin/replies';
import type { StoredSession } from '../../runners/builtin/session-store';
import { readSessions, sessionOfDispatch, type FoundSession } from '../../runners/builtin/talks';
import { asTheyStand, catchUp, sessionHolding, waitsInConversations } from '../../runners/builtin/ticket-sessions';
import type { Call, Reply } from './command';
import { readChartInput } from './plan-input';

const said = (message: string, more = {}): Reply => ({ json: { message, ...more }, text: () => message });

async function ownSession(dispatch: string, { services }: Call): Promise<FoundSession> {
  const found = await sessionOfDispatch(await services.stateFolder(), dispatch);
  if (found) return found;
  const bindings = await (await services.dispatcher()).ledger.bindings();
  if (!bindings.some(({ dispatchId }) => dispatchId === dispatch))
    throw new InputError(`There is no session with the dispatch id ${dispatch}.`);
  throw new Blocked('This conversation is kept by its own runner. Ask your question there, and end your turn.');
}

export async function ask(input: { dispatch: string; question: unknown }, call: Call): Promise<Reply> {
  const question = readQuestion(input.question);
  requireStorable(question);
  const { session, record } = await ownSession(input.dispatch, call);
  await storeQuestion(session, question, record.sentReplies ?? []);
  return said(
    'Your question is with the person. End your turn now, and do nothing more. Their answer begins the next.',
  );
}

export async function proposeMap({ dispatch, plan }: { dispatch: string; plan: unknown }, call: Call): Promise<Reply> {
  const { session, record } = await ownSession(dispatch, call);
  if (record.talk?.kind !== 'chart') throw new Blocked('This conversation charts no map.');
  const reading = readChartInput(plan);
  if ('outcome' in reading) throw new Blocked(`${reading.message} Tell the person that.`);
  const { tickets, decisions } = reading.input;
  inDependencyOrder(tickets, (name) => decisions.some(({ title }) => titleKey(title) === titleKey(name)));
  await conversationOf(session).update((conversation) => (conversation.plan = reading.input));
  return said('The person now sees your plan, and may change it before anything is written. End your turn.');
}

function describeItem({ title, map, why, unblocks, question }: InboxItem): string {
  const options = (question?.options ?? []).map(({ label, detail }, at) => {
    const mark = label === question?.recommended ? ' (recommended)' : '';
    return `  ${at + 1}. ${label}${mark}${detail && `: ${detail}`}`;
  });
  const lead = `${title}: ${why}${unblocks > 0 ? `, and unblocks ${plural(unblocks, 'ticket')}` : ''} (${map})`;
  return [lead, ...(question ? [`  ${question.question}`] : []), ...options].join('\n');
}

/** It looks at the maps under this folder, and at every map that has a session. */
export async function inbox({ services }: Call): Promise<Reply> {
  const dispatcher = await services.dispatcher();
  const [bindings, sessions] = [await dispatcher.ledger.bindings(), await readSessions(await services.stateFolder())];
  const routes = new Map<string, Route>();
  const unread: { map: string; error: string }[] = [];
  const talking: string[] = [];
  const faults: { map: string; error: string }[] = [];
  for (const found of sessions) {
    const { id, talk } = found.record;
    const map = talk?.kind === 'ticket' ? talk.map : bindings.find(({ agentId }) => agentId === id)?.map;
    if (map === undefined) continue;
    try {
      await catchUp(found, services.installedCli, (at) => services.openMap(at));
      if (!talk || (await conversationOf(found.session).read()).isEnded) continue;
    } catch (error) {
      faults.push({ map, error: messageOf(error) });
    }
    talking.push(map);
  }
  const drafting = await draftingSessions(sessions);
  for (const found of drafting)
    await catchUp(found, services.installedCli, (at) => services.openMap(at)).catch((error: unknown) =>
      faults.push({ map: found.map, error: messageOf(error) }),
    );
  for (const found of await services.findMaps('.', { onGitHub: false })) {
    if ('error' in found) unread.push(found);
    else routes.set((await services.openMap(found.map)).location, found.assessment.route);
  }
  const inSessions = [
    ...bindings.filter(({ phase, need }) => phase !== 'closed' || need !== null).map(({ map }) => map),
    ...talking,
  ];
  for (const map of new Set(inSessions.filter((one) => !routes.has(one) && !unread.some(({ map }) => map === one)))) {
    try {
      routes.set(map, new Route(await (await services.openMap(map)).read()));
    } catch (error) {
      unread.push({ map, error: messageOf(error) });
    }
  }
  const missing = unread.map(({ map }) => map);
  const inDrafts = [];
  // A draft whose map has gone, as on another branch, is kept for when the map is back.
  for (const wait of await waitsInDrafts(await services.stateFolder(), drafting, [...routes.keys()]))
    if (await services.openMap(wait.map).catch((error: unknown) => !(error instanceof InputError))) inDrafts.push(wait);
  const items = inboxOf({
    routes,
    bindings: await asTheyStand(sessions, bindings),
    reports: (await dispatcher.reports.read()).waiting,
    conversations: [...(await waitsInConversations(sessions, bindings, routes, missing)), ...inDrafts],
  });
  const stuck = faults.filter(({ map }) => !missing.includes(map));
  const lines = [
    ...items.map(describeItem),
    ...unread.map(({ map, error }) => `${map} was not read: ${error}`),
    ...stuck.map(({ map, error }) => `A conversation about ${map} cannot go on: ${error}`),
  ];
  return {
    json: { schema: 'wayfinder-inbox-v1', items, unread, stuck },
    text: () => lines.join('\n') || 'Nothing needs you.',
  };
}

/** A label comes first, since it may itself be a number. */
function optionNamed({ question }: Exchange, text: string): string | undefined {
  const { options = [] } = question ?? {};
  return (options.find(({ label }) => label === text) ?? (/^\d$/.test(text) ? options[Number(text) - 1] : undefined))
    ?.label;
}

/**
 * The open question, or else the last exchange if `text` repeats or contradicts its answer. So running the command again
 * after a crash, or beside another answerer, sends nothing twice.
 */
function exchangeFor(exchanges: readonly Exchange[], sent: readonly string[], text: string): Exchange {
  const [open, last] = [openQuestionIn(exchanges), exchanges.at(-1)];
  const isRepeat = last?.reply && textOfReply(last.reply) === text && (last.question ?? !sent.includes(last.id));
  return open ?? (last && (isRepeat || optionNamed(last, text) !== undefined) ? last : { id: randomUUID() });
}

/** `name` is a ticket's, or a stage's. */
async function sessionAbout(tracker: Tracker, name: string, { services }: Call): Promise<StoredSession> {
  const [effort, stage] = [await tracker.read(), stageNamed(name)];
  const [sessions, { ledger }] = [await readSessions(await services.stateFolder()), await services.dispatcher()];
  const drafting = (await draftingSessions(sessions)).findLast(
    (one) => one.map === tracker.location && one.stage === stage,
  );
  if (drafting) return drafting.session;
  if (stage) throw new Blocked(`This map has no conversation of ${STAGES[stage].title}.`);
  const ticket = findTicket(effort, name);
  const { session } = sessionHolding(sessions, await ledger.bindings(), tracker.location, ticket) ?? {};
  if (!session) throw new Blocked(`No agent here is working on “${ticket.title}”.`);
  return session;
}

export async function answer(input: { map: string; ticket: string; text: string }, call: Call): Promise<Reply> {
  const { services, isAtTerminal } = call;
  if (!isAtTerminal)
    throw new Blocked('Only a person can answer. Ask them to run this in a terminal, or to use the editor.');
  const tracker = await services.openMap(input.map);
  const session = await sessionAbout(tracker, input.ticket, call);
  const asked = openPermission(session, session.read().turn.id);
  if (asked && (await session.observe()).state === 'waiting') {
    const word = input.text.trim().toLowerCase();
    if (word !== 'allow' && word !== 'refuse')
      throw new Blocked(`The agent asks for permission: ${asked.title}. Answer allow, for this once, or refuse.`);
    await answerPermission(session, asked.id, word === 'allow');
    return said(word === 'allow' ? `Allowed once: ${asked.title}` : `Refused: ${asked.title}`);
  }
  const [{ exchanges }, text] = [await conversationOf(session).read(), input.text.trim()];
  const sent = () => session.read().sentReplies ?? [];
  const exchange = exchangeFor(exchanges, sent(), text);
  const option = optionNamed(exchange, text);
  const given = { option, words: option === undefined ? text : '', by: await services.personAt(tracker) };
  const hasBegun = await reply(session, services.installedCli, exchange.id, given);
  const what = exchange.question
    ? `Your answer to “${shorten(oneLine(exchange.question.question), 60)}”${option === undefined ? '' : `, “${option}”,`}`
    : 'No question is open. Your message';
  const how = sent().includes(exchange.id) ? 'was sent already' : 'is stored, and is sent when the agent’s turn ends';
  return said(`${what} ${hasBegun ? 'is sent' : how}.`);
}
