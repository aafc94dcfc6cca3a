/** One headless turn, from starting its agent to saving how it ended. */
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, existsSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context, Preset, Turn } from '../../agents/agent';
import { AgentError, type Link } from '../../agents/drivers/driver';
import { messageOf } from '../../model/errors';
import { endFamily, FAMILY_VARIABLE } from '../../system/descendants';
import { endGroup, markOf, signalGroup } from '../../system/processes';
import { exitOf, presetOf, startAgent, type Exit } from './agent-process';
import { conversationOf } from './conversation-store';
import { PlainOutput } from './plain-output';
import type { SessionRecord, StoredSession, TurnRecord } from './session-store';
import { TurnEvents } from './turn-events';
import { complaintIn, lastLinesIn, readLogEnd, shortLastWords, trimLog } from './turn-log';
import { TurnPermissions } from './turn-permissions';
import { failureOfExit, judgeTurn, STOPPED, type Ending, type Verdict } from './turn-verdict';

const FOLLOW_MS = 40;
const WATCH_MS = 500;
/** For an agent that has asked a question to end its turn by itself. */
const ASKED_GRACE_MS = 8000;
/** For an agent to store its conversation and go, once it has been told to. */
const LEAVE_WITHIN_MS = 3000;
/** A child that has inherited the agent's output would keep it open. */
const DRAIN_MS = 500;
const UNATTENDED_PATIENCE_MS = 10 * 60_000;

const pause = (ms: number) => sleep(ms, undefined, { ref: false });

export function stopMarkPath(session: StoredSession, turn: TurnRecord): string {
  return join(session.folder, `stop-${turn.id}`);
}

export class HeadlessTurn {
  private readonly preset: Preset;
  private readonly turn: Turn;
  private readonly events: TurnEvents;
  private readonly permissions: TurnPermissions;
  private readonly ending = new AbortController();
  private saving = Promise.resolve();
  private hasPrompt = false;

  /** The caller holds the session's lock. */
  constructor(
    private readonly session: StoredSession,
    private readonly record: SessionRecord,
    context: Context,
  ) {
    this.preset = presetOf(record.settings);
    this.turn = { ...context, prompt: record.prompt, resumes: record.agentSessionId, newId: randomUUID() };
    this.events = new TurnEvents(session, record.turn.id);
    const patienceMs = record.talk ? Infinity : UNATTENDED_PATIENCE_MS;
    this.permissions = new TurnPermissions(session, record.turn.id, this.events, patienceMs);
  }

  async run(): Promise<void> {
    const { session, record, preset, events } = this;
    await this.save({ state: 'starting' });
    events.write({ type: 'turn-start' });
    let child: ChildProcess;
    try {
      child = this.start();
    } catch (error) {
      await this.finish({ state: 'failed', detail: `Its turn could not start. ${messageOf(error)}` });
      return;
    }
    const exited = exitOf(child);
    const agent = child.pid === undefined ? undefined : markOf(child.pid);
    const talking = preset.drive ? this.drive(child, exited) : this.follow(exited);
    await this.save({ state: 'running', agent });
    const { failure, wasRefused } = await this.endingAfterQuestion(talking);
    await this.permissions.close();
    events.settle();
    const notEnded = await endLeftovers(child.pid, record.turn);

    const wasEnded = this.ending.signal.aborted;
    if (!preset.drive && (wasEnded || !failure)) record.agentSessionId ??= this.turn.newId;
    if (events.hasAnswered || !failure) record.unanswered = undefined;
    const ending = { failure: wasEnded ? undefined : failure, wasRefused: wasRefused && !(await this.hasAsked()) };
    await this.finish(existsSync(stopMarkPath(session, record.turn)) ? STOPPED : judgeTurn(preset, ending), {
      lastWords: shortLastWords(preset.drive ? events.lastWords : lastLinesIn(readLogEnd(session.log))),
      // With no agent on record, the prompt is sent again with the next reply.
      agent: this.hasPrompt ? agent : undefined,
    });
    if (notEnded) appendFileSync(session.log, `\n${notEnded}\n`);
  }

  /** In order, so that an earlier state never replaces a later one. */
  private save(changes: Partial<TurnRecord> = {}): Promise<void> {
    Object.assign(this.record.turn, changes);
    return (this.saving = this.saving.then(() => this.session.write(this.record)));
  }

  private finish(verdict: Verdict, more: Partial<TurnRecord> = {}): Promise<void> {
    this.events.end(verdict.detail);
    return this.save({ ...verdict, ...more, at: Date.now() });
  }

  private start(): ChildProcess {
    const { session, record, preset } = this;
    const invocation = preset.headless(this.turn);
    if (existsSync(session.log)) renameSync(session.log, join(session.folder, 'previous-turn.log'));
    const log = openSync(session.log, 'a');
    // A plain command gets files, not pipes, so that it neither loses its prompt nor breaks if this process dies first.
    const inputPath = join(session.folder, 'input.txt');
    if (!preset.drive) writeFileSync(inputPath, record.prompt);
    const input = preset.drive ? undefined : openSync(inputPath, 'r');
    const child = startAgent(
      record.settings,
      { ...invocation, env: { ...invocation.env, [FAMILY_VARIABLE]: record.turn.id } },
      {
        cwd: record.directory,
        stdio: input === undefined ? ['pipe', 'pipe', log] : [input, log, log],
        // Windows needs no group to end a tree, and gives a detached `.cmd` shim a window in place of our log.
        detached: process.platform !== 'win32',
      },
    );
    closeSync(log);
    if (input !== undefined) closeSync(input);
    return child;
  }

  private async follow(exited: Promise<Exit>): Promise<Ending> {
    const output = new PlainOutput(this.session.log, this.events);
    const look = (hasExited = false) => {
      output.follow(hasExited);
      this.record.agentSessionId ??= output.sessionId;
    };
    this.hasPrompt = true;
    const following = setInterval(look, FOLLOW_MS);
    const exit = await exited;
    clearInterval(following);
    look(true);
    const failure = exit.code === 0 ? undefined : failureOfExit(exit, lastLinesIn(readLogEnd(this.session.log), 1));
    return { failure, wasRefused: output.wasRefused };
  }

  private async drive({ stdin, stdout }: ChildProcess, exited: Promise<Exit>): Promise<Ending> {
    const { session, record, permissions } = this;
    const [input, output] = [stdin ?? new PassThrough(), new PassThrough()];
    // An agent that has gone is noticed by the end of its output.
    input.on('error', () => undefined);
    stdout?.on('end', () => output.end());
    stdout?.on('data', (data: Buffer) => {
      // Before the prompt, it only replays its history.
      if (this.hasPrompt) appendFileSync(session.log, data);
      if (output.writable) output.write(data);
    });
    void exited.then(() => sleep(DRAIN_MS)).then(() => output.end());
    const watch = setInterval(() => {
      trimLog(session.log, true);
      if (record.unanswered === undefined || !this.events.hasAnswered) return;
      record.unanswered = undefined;
      void this.save();
    }, WATCH_MS);

    const error = await this.preset.drive?.(this.linkTo(input, output), this.turn).then(
      () => permissions.fault,
      (thrown: unknown) => thrown,
    );
    input.end();
    const exit = await Promise.race([exited, pause(LEAVE_WITHIN_MS)]);
    if (!exit && record.turn.agent) await endGroup(record.turn.agent);
    stdout?.destroy();
    clearInterval(watch);
    trimLog(session.log, true);

    const wasRefused = permissions.wentUnanswered;
    if (error === undefined) return { wasRefused };
    if (error instanceof AgentError) return { wasRefused, failure: error };
    const message = complaintIn(readLogEnd(session.log)) || messageOf(error);
    return {
      wasRefused,
      failure: exit && error !== permissions.fault ? failureOfExit(exit, message) : { message: messageOf(error) },
    };
  }

  private linkTo(input: Link['input'], output: Link['output']): Link {
    const { record } = this;
    const { unanswered, prompt } = record;
    const startOver = unanswered && (unanswered.endsWith(prompt) ? unanswered : `${unanswered}\n\n${prompt}`);
    let costBefore = record.costUsd;
    return {
      ...{ input, output, startOver, directory: record.directory, report: this.events, ending: this.ending.signal },
      permit: (title, detail) => this.permissions.permit(title, detail),
      costs: (usd) => {
        record.costUsd = usd;
        if (costBefore !== undefined && usd > costBefore) this.events.usage({ costUsd: usd - costBefore });
      },
      begin: async (id) => {
        if (record.agentSessionId !== id) record.costUsd = costBefore = 0;
        if (record.agentSessionId !== id || startOver) record.unanswered = startOver ?? prompt;
        record.agentSessionId = id;
        this.hasPrompt = true;
        await this.save();
      },
    };
  }

  /** In this turn, whether or not the person has answered since. */
  private async hasAsked(): Promise<boolean> {
    const { startedAt = this.record.turn.at } = this.record.turn;
    // A conversation that cannot be read is reported where it is shown, and must not cost the turn its result.
    const stored = await conversationOf(this.session)
      .read()
      .catch(() => undefined);
    return stored?.exchanges.some(({ question }) => question && question.at >= startedAt) ?? false;
  }

  /** An agent that has asked and goes on would hold its slot, and keep the answer from being sent. */
  private async endingAfterQuestion(talking: Promise<Ending>): Promise<Ending> {
    let result: Ending | undefined;
    let wake: () => void = () => undefined;
    const done = talking.then((ending) => {
      result = ending;
      wake();
      return ending;
    });
    const goesOnFor = async (ms: number) => {
      if (!result) await new Promise<void>((resolve) => setTimeout((wake = resolve), ms).unref());
      return !result;
    };
    while ((await goesOnFor(WATCH_MS)) && !(await this.hasAsked()));
    if (!(await goesOnFor(ASKED_GRACE_MS))) return done;
    this.ending.abort();
    await this.permissions.close();
    const { agent } = this.record.turn;
    if (agent && (await goesOnFor(this.preset.drive ? LEAVE_WITHIN_MS : 0))) await endGroup(agent);
    return done;
  }
}

/** Returns what went wrong, which must not keep the turn's own result from being saved. */
async function endLeftovers(pid: number | undefined, turn: TurnRecord): Promise<string | undefined> {
  try {
    await endFamily({ name: turn.id, first: turn.agent, seenAt: Date.now() });
    return undefined;
  } catch (error) {
    return `Wayfinder could not end the agent’s child processes: ${messageOf(error)}`;
  } finally {
    // For a child that was started with an empty environment.
    if (pid !== undefined && process.platform !== 'win32') signalGroup(pid, 'SIGKILL');
  }
}
