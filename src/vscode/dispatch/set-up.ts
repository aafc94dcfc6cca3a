import * as vscode from 'vscode';
import { configSchema, isRemote, type Config } from '../../dispatch/config';
import { runTick, type TickReport } from '../../dispatch/tick';
import { Moved } from '../../dispatch/moved';
import { Blocked } from '../../model/errors';
import { TICKET_TYPES } from '../../model/ticket';
import { plural } from '../../model/words';
import { currentBranch, git } from '../../system/git';
import { workerEnvironment } from '../../system/secrets';
import { parseIssueUrl } from '../../trackers/github/address';
import { findToken } from '../../trackers/github/cli-access';
import type { App } from '../app';
import { inert } from '../inert';
import type { ReadMap } from '../maps';
import { confirm } from '../notices';
import { requireTrust } from '../write-guard';
import { chooseWorkers, userSetting } from './choose-agent';
import { chooseDaemon, pickOne } from './choose-daemon';
import { checkoutOfMap, isIn } from './service';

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

async function chooseScope(app: App, map: ReadMap, checkout: string): Promise<Config['scope']> {
  const branch = await requireBranch(checkout);
  const { issue, title } = map.assessment.effort;
  const address = parseIssueUrl(map.location);
  if (!issue || !address) return { kind: 'local', map: map.location, branch };

  await map.refresh();
  if (map.error) throw new Blocked(map.error);
  await map.userName();
  const { host, owner, name } = address;
  await app.github
    .accessFor(host, checkout, { ask: true })
    .requireGrant({ id: issue.repositoryId, name: issue.repository });
  const { number } = await pickOne('Which issues should be dispatched?', [
    { label: 'This map’s tickets', description: inert(title), number: issue.number },
    { label: 'Every Wayfinder ticket of the repository', description: issue.repository, number: undefined },
  ]);
  return { kind: 'github', host: host.web, owner, name, map: number };
}

function chooseRunner(
  app: App,
  scope: Config['scope'],
  earlier: Config['runner'] | undefined,
): Promise<Config['runner']> {
  if (userSetting<string>('dispatch.runner', 'builtin') === 'paseo')
    return chooseDaemon(app, scope, earlier?.kind === 'paseo' ? earlier : undefined);
  return chooseWorkers(earlier?.kind === 'builtin' ? earlier : undefined);
}

/** The editor's own sign-in never reaches a worker. */
async function checkWorkersSignIn({ scope, runner }: Config, map: ReadMap): Promise<void> {
  const host = parseIssueUrl(map.location)?.host;
  if (scope.kind === 'local' || isRemote(runner) || !host || (await findToken(host, workerEnvironment()))) return;
  const detail = `Workers report to GitHub with this machine’s gh sign-in, and there is none. Install gh and run: gh auth login --hostname ${new URL(host.web).host}`;
  await confirm('Workers could not post their results', detail, 'Continue Anyway');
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
  const checkout = app.dispatch.state.stations.find((station) => isIn(station, map))?.checkout ?? checkoutOfMap(map);
  const earlier = await dispatcher.configs.get(checkout).catch(() => undefined);
  const scope = await chooseScope(app, map, checkout);
  const config = configSchema.parse({
    ...earlier,
    enabled: enable,
    checkout,
    scope,
    runner: await chooseRunner(app, scope, earlier?.runner),
  });
  await checkWorkersSignIn(config, map);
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
          if (error instanceof Moved) return error.message;
          throw error;
        },
      );
    await confirm('Turn dispatch on?', preview, 'Turn On');
  }
  await dispatcher.configs.put(config);
  await app.dispatch.sync();
  return config;
}
