import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { permissionAnswer, putPermission, withdrawPermission } from './permissions';
import { cleanDetail, cleanTitle, type TurnEvents } from './turn-events';

const POLL_MS = 50;

/** Puts a turn's requests for permission to the person, one at a time. */
export class TurnPermissions {
  /** A request was refused because nobody answered it. */
  wentUnanswered = false;
  /** Why a request could not be put or read. It was refused. */
  fault: unknown;
  private queue = Promise.resolve(false);
  private isClosed = false;

  constructor(
    private readonly session: { folder: string },
    private readonly turn: string,
    private readonly events: TurnEvents,
    private readonly patienceMs: number,
  ) {}

  permit(title: string, detail?: string): Promise<boolean> {
    this.queue = this.queue
      .then(() => this.put({ id: randomUUID(), title: cleanTitle(title), detail: cleanDetail(detail) }))
      .catch((error: unknown) => {
        this.fault = error;
        return false;
      });
    return this.queue;
  }

  /** Refuses what is waiting, and all that comes later. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.queue;
  }

  private async put(request: { id: string; title: string; detail: string | undefined }): Promise<boolean> {
    if (this.isClosed) return false;
    const { id } = request;
    await putPermission(this.session, { ...request, turn: this.turn });
    this.events.write({ type: 'permission', ...request });
    const isAllowed = await this.answerTo(id);
    await withdrawPermission(this.session, id);
    this.events.write({ type: 'permission-answer', id, isAllowed });
    return isAllowed;
  }

  private async answerTo(id: string): Promise<boolean> {
    const end = Date.now() + this.patienceMs;
    while (!this.isClosed) {
      const answer = permissionAnswer(this.session, id);
      if (answer !== undefined) return answer;
      if (Date.now() >= end) {
        this.wentUnanswered = true;
        break;
      }
      await sleep(POLL_MS);
    }
    return false;
  }
}
