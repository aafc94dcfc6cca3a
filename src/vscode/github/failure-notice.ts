import { messageOf } from '../../model/errors';
import type { Host } from '../../trackers/github/address';
import { GitHubError, type FailureKind } from '../../trackers/github/errors';
import type { Notice } from '../maps';

const RETRY = { action: 'Try Again', command: 'wayfinder.refresh' };
const NEW_TOKEN = { action: 'Set GitHub Token', command: 'wayfinder.setToken' };
const REMEDIES: Record<FailureKind, Omit<Notice, 'message'>> = {
  'signed-out': { icon: 'account', action: 'Sign In', command: 'wayfinder.signIn' },
  forbidden: { icon: 'lock', ...NEW_TOKEN },
  // GitHub answers for what a token may not see as it does for what is deleted.
  gone: { icon: 'lock', ...NEW_TOKEN },
  refused: { icon: 'error', ...RETRY },
  limited: { icon: 'debug-pause' },
  unreachable: { icon: 'debug-disconnect', ...RETRY },
};

/** A failed read, with what the user can do about it. */
export function noticeOf(error: unknown, host: Host): Notice {
  const remedy = REMEDIES[error instanceof GitHubError ? error.kind : 'refused'];
  const until = error instanceof GitHubError ? error.until : undefined;
  const pause = until === undefined ? {} : { action: `Paused until ${new Date(until).toLocaleTimeString()}` };
  return { ...remedy, ...pause, message: messageOf(error), url: host.web };
}
