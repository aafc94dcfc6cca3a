import * as vscode from 'vscode';
import { configSchema, type Config } from '../../dispatch/config';
import { runTick, type TickReport } from '../../dispatch/tick';
import { SetupChanged } from '../../dispatch/setup-changed';
import { Blocked } from '../../model/errors';
import { TICKET_TYPES } from '../../model/ticket';
import { plural } from '../../model/words';
import { currentBranch, git } from '../../system/git';
import type { App } from '../app';
import type { ReadMap } from '../maps';
import { confirm, offer } from '../notices';
import type { EditorSource } from '../trackers';
import { requireTrust } from '../write-guard';
import { userSetting } from './agent-command';
import { chooseWorkers } from './choose-agent';
import { chooseDaemon, pickOne } from './choose-daemon';
import { checkoutOfMap, isIn } from './service';

const SEPARATE_CLONES =
  'This map is kept in files, so a claim holds only in this repository and its worktrees. Nothing stops a separate clone from starting the same ticket.';

export async function requireBranch(checkout: string): Promise<string> {
  if ((await git(checkout, '--version')) === undefined)
    throw new Blocked('Each worker gets a git worktree, and git was not found. Install it, and restart the editor.');
  if ((await git(checkout, 'rev-parse', '--verify', 'HEAD')) === undefined) {
    throw new Blocked(
      `Each worker gets a git worktree, which needs a repository with a commit. Run git init in ${checkout} if need be, and commit.`,
    );
  }
  const branch = await currentBranch(checkout);
  if (branch === undefined)
    throw new Blocked('No branch is checked out. Switch to the one whose map should be dispatched.');
  return branch;
}

function chooseRunner(
  app: App,
  source: EditorSource,
  earlier: Config['runner'] | undefined,
): Promise<Config['runner']> {
  if (userSetting<string>('dispatch.runner', 'builtin') === 'paseo')
    return chooseDaemon(app, source, earlier?.kind === 'paseo' ? earlier : undefined);
  return chooseWorkers(earlier?.kind === 'builtin' ? earlier : undefined);
}

async function askPolicy(): Promise<Pick<Config, 'types' | 'researchClosesItself'>> {
  const { types } = await pickOne('Which tickets should start by themselves?', [
    {
      label: 'Unattended tickets only',
      detail: 'Research, and tasks marked AFK. Start Session starts any other.',
      types: 'unattended' as const,
    },
    {
      label: 'All four types',
      detail: 'Decisions and prototypes too. Their sessions wait for your answer.',
      types: 'all' as const,
    },
  ]);
  const { researchClosesItself } = await pickOne('May research close itself?', [
    { label: 'No, I verify it', detail: 'Each finding waits under Needs you.', researchClosesItself: false },
    {
      label: 'Yes',
      detail: 'A finding that meets the gate closes its ticket, and is recorded as self-verified.',
      researchClosesItself: true,
    },
  ]);
  return { types, researchClosesItself };
}

/** Types whose skills a worker would not find are given Wayfinder's own instructions instead. */
export async function withoutMissingSkills(app: App, config: Config): Promise<Config['skills'] | undefined> {
  const { dispatcher } = await app.dispatch.service();
  const runner = await (await dispatcher.runnerFor(config)).connect();
  const missing = await runner.missingSkills(Object.values(config.skills).flat()).finally(runner.close.bind(runner));
  const skills = { ...config.skills };
  for (const type of TICKET_TYPES) if (skills[type].some((skill) => missing.includes(skill))) skills[type] = [];
  return missing.length > 0 ? skills : undefined;
}

async function checkSkills(app: App, config: Config): Promise<Config['skills']> {
  const builtIn = await withoutMissingSkills(app, config);
  if (!builtIn) return config.skills;
  const names = TICKET_TYPES.flatMap((type) => (builtIn[type].length === 0 ? config.skills[type] : [])).join(', ');
  const { skills } = await pickOne('A worker would not find some skills', [
    { label: 'Use Wayfinder’s built-in instructions', detail: `In place of ${names}.`, skills: builtIn },
    {
      label: 'I will install them',
      detail: 'Commit them, or put them in your home folder. Their tickets wait until then.',
      skills: config.skills,
    },
  ]);
  return skills;
}

function describePreview(map: ReadMap, { started, waiting, notes }: TickReport): string {
  const titles = started.map((handle) => `• ${map.assessment.route.ticket(handle)?.title ?? handle}`);
  const held = waiting.filter(({ code }) => code !== 'not-on-frontier');
  const others = held.slice(0, 5).map(({ title, message }) => `• ${title}: ${message}`);
  return [
    titles.length > 0
      ? `${plural(titles.length, 'ticket')} would start now:\n${titles.join('\n')}`
      : 'No ticket would start now.',
    others.length > 0 &&
      `Not yet:\n${others.join('\n')}${held.length > others.length ? `\nand ${held.length - others.length} more` : ''}`,
    ...notes,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Checks everything that dispatch needs, asks what only the user can say, and stores it. With `enable`, after a preview. */
export async function setUp(app: App, map: ReadMap, enable: boolean): Promise<Config> {
  requireTrust();
  const { dispatcher } = await app.dispatch.service();
  await app.dispatch.sync();
  const checkout = app.dispatch.state.setups.find((setup) => isIn(setup, map))?.checkout ?? checkoutOfMap(map);
  const earlier = await dispatcher.configs.get(checkout).catch(() => undefined);
  const source = await app.trackers.find((tracker) => tracker.owns(map.location))?.source();
  if (!source) throw new Blocked(`No tracker can dispatch ${map.name}.`);
  const scope = await source.chooseScope(map, checkout, await requireBranch(checkout));
  const config = configSchema.parse({
    ...earlier,
    enabled: enable,
    checkout,
    scope,
    runner: await chooseRunner(app, source, earlier?.runner),
  });
  await source.checkWorkers?.(scope, config.runner);
  Object.assign(config, await askPolicy());
  config.skills = await checkSkills(app, config);
  if (enable) {
    const options = { location: vscode.ProgressLocation.Window, title: 'Looking at what would start' };
    // Bindings of an earlier set-up are the user's to adopt or forget, which needs this one stored.
    const preview = await vscode.window
      .withProgress(options, () => runTick(dispatcher, checkout, { dryRun: config }))
      .then(
        (report) => describePreview(map, report),
        (error: unknown) => {
          if (error instanceof SetupChanged) return error.message;
          throw error;
        },
      );
    await confirm('Turn dispatch on?', map.server ? preview : `${preview}\n\n${SEPARATE_CLONES}`, 'Turn On');
  } else if (!map.server) offer('info', SEPARATE_CLONES);
  await dispatcher.configs.put(config);
  await app.dispatch.sync();
  return config;
}
