import * as vscode from 'vscode';
import { assess, type Assessment } from '../../model/assessment';
import { Blocked, messageOf } from '../../model/errors';
import { hasMap } from '../../model/spec';
import { isFinished } from '../../model/ticket';
import { describeAge, plural } from '../../model/words';
import { coalesce } from '../../system/coalesce';
import { fullName, issueUrl, type IssueAddress } from '../../trackers/github/address';
import { effortFrom } from '../../trackers/github/assemble';
import type { GitHubAccess } from '../../trackers/github/client';
import { isFailure, noWriteAccess } from '../../trackers/github/errors';
import { GitHubTracker } from '../../trackers/github/github-tracker';
import type { GitHubWriter } from '../../trackers/github/github-writer';
import { isMapLabel } from '../../trackers/github/labels';
import type { MapState } from '../../trackers/github/state';
import { requireTrust } from '../write-guard';
import type { Maps, Notice, OpenMap } from '../maps';
import { KeptState } from './kept-state';
import { noticeOf } from './failure-notice';

const STALE_AFTER_MS = 3 * 60_000;

/** Asks for the grant before a change reads anything, so that no edit rests on text from before a long pause. */
class AskingTracker extends GitHubTracker {
  constructor(
    private readonly asking: GitHubAccess,
    address: IssueAddress,
  ) {
    super(asking, address);
  }

  override async change<T>(work: (writer: GitHubWriter) => Promise<T>): Promise<T> {
    requireTrust();
    const { map, canWrite } = this.state ?? {};
    if (map && canWrite) await this.asking.requireGrant({ id: map.repositoryId, name: fullName(map.address) });
    const options = { location: vscode.ProgressLocation.Window, title: 'Writing to GitHub' };
    return vscode.window.withProgress(options, () => super.change(work));
  }
}

interface MapServices {
  maps: Maps;
  log: vscode.LogOutputChannel;
  storage: string;
}

/** A map that is a GitHub issue. When it cannot be read, it goes on showing what was read last. */
export class GitHubMap implements OpenMap {
  readonly server = 'GitHub';
  readonly tracker: GitHubTracker;
  readonly location: string;
  readonly checkout: string;
  assessment?: Assessment;
  isOpenedByHand = false;
  /** The user closed it from this window, so it may leave the list without a word. */
  private isClosedHere = false;
  private state?: MapState;
  private failure?: unknown;
  private isDisposed = false;
  private readonly kept: KeptState;
  private readonly readSoon = coalesce(() => this.read());

  constructor(
    access: GitHubAccess,
    readonly address: IssueAddress,
    private readonly services: MapServices,
  ) {
    this.tracker = new AskingTracker(access, address);
    this.location = this.tracker.location;
    this.checkout = access.checkout;
    this.kept = new KeptState(services.storage, this.location);
  }

  get name(): string {
    return `${fullName(this.address)}#${this.address.number}`;
  }

  /** It stays until it is removed by hand. */
  get pinned(): boolean {
    return this.isOpenedByHand || this.hasEndedElsewhere || this.isMissing;
  }

  get error(): string | undefined {
    return this.failure === undefined ? undefined : messageOf(this.failure);
  }

  get login(): string | undefined {
    return this.state?.viewer;
  }

  get ageMs(): number {
    return Date.now() - (this.state?.readAt ?? 0);
  }

  get staleness(): string | undefined {
    const isFresh = this.failure === undefined && this.tracker.state && this.ageMs < STALE_AFTER_MS;
    if (!this.state || isFresh) return undefined;
    const offline = isFailure(this.failure, 'unreachable') ? 'offline, ' : '';
    return `${offline}read ${describeAge(this.state.readAt, Date.now())}`;
  }

  get notices(): Notice[] {
    return [
      ...(this.failure === undefined ? [] : [noticeOf(this.failure, this.address.host)]),
      ...(this.ending === undefined ? [] : [{ message: this.ending, icon: 'info' }]),
      ...(this.assessment?.effort.notices ?? []).map((message) => ({ message, icon: 'info' })),
    ];
  }

  /** It is a spec that is read with no map. */
  get isSpec(): boolean {
    return this.assessment !== undefined && !hasMap(this.assessment.effort);
  }

  /** The issue is closed with nothing left to build, or is no longer a map or spec. Listings can lag, so they are not asked. */
  get hasEnded(): boolean {
    const map = this.tracker.state?.map;
    const isBeingBuilt = this.assessment?.effort.builds.some((ticket) => !isFinished(ticket)) ?? false;
    return map !== undefined && !((map.open || isBeingBuilt) && (this.isSpec || map.labels.some(isMapLabel)));
  }

  /** Someone else ended it, and the user may be in the middle of one of its tickets. */
  get hasEndedElsewhere(): boolean {
    return this.hasEnded && !this.isClosedHere;
  }

  /** It was deleted, or the token may not see it. */
  get isMissing(): boolean {
    return isFailure(this.failure, 'gone');
  }

  private get ending(): string | undefined {
    const open = this.assessment?.effort.tickets.filter((ticket) => !isFinished(ticket)).length ?? 0;
    if (!this.assessment?.effort.isClosed || open === 0) return undefined;
    return `Closed on GitHub, with ${plural(open, 'ticket')} still open. Reopen its issue, or choose Remove from List.`;
  }

  uriOf(handle: string): vscode.Uri {
    return vscode.Uri.parse(handle.startsWith(`${this.address.host.web}/`) ? handle : this.location, true);
  }

  textOf(handle: string): string {
    const issues = this.state ? [this.state.map, ...this.state.children] : [];
    return issues.find(({ address }) => issueUrl(address) === handle)?.body || `${handle} has no text.`;
  }

  /** Shows what an earlier window read last. */
  async restore(): Promise<void> {
    try {
      const state = await this.kept.read();
      if (!state || this.state) return;
      this.assessment = assess(effortFrom(state), Date.now());
      this.state = state;
      this.announce();
    } catch (error) {
      this.services.log.warn(`The kept copy of ${this.name} cannot be used: ${messageOf(error)}`);
    }
  }

  async refresh(): Promise<void> {
    await this.readSoon();
    this.announce();
  }

  async userName(): Promise<string> {
    requireTrust();
    if (!this.state) await this.refresh();
    if (!this.state) throw new Blocked(this.error ?? `${this.name} has not been read yet.`);
    const { viewer, canWrite } = this.state;
    if (!canWrite) throw noWriteAccess(viewer, fullName(this.address));
    return viewer;
  }

  async close(): Promise<void> {
    await this.tracker.closeMap();
    this.isClosedHere = true;
    await this.refresh();
  }

  /** Takes it off the list, with its kept copy. */
  async remove(): Promise<void> {
    this.isDisposed = true;
    this.services.maps.remove(this);
    await this.kept.remove();
  }

  private announce(): void {
    if (!this.isDisposed) this.services.maps.put(this);
  }

  private async read(): Promise<void> {
    try {
      this.assessment = assess(await this.tracker.read(), Date.now());
      this.state = this.tracker.state;
      this.failure = undefined;
    } catch (error) {
      if (messageOf(error) !== this.error) this.services.log.warn(`${this.name}: ${messageOf(error)}`);
      this.failure = error;
      return;
    }
    if (!this.state || this.isDisposed) return;
    await this.kept.write(this.state).catch((error: unknown) => {
      this.services.log.warn(`No copy of ${this.name} could be kept: ${messageOf(error)}`);
    });
  }
}
