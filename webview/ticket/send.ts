import type { FromTicket } from './messages';
import { host } from '../shared/host';

export function send(message: FromTicket): void {
  host.postMessage(message);
}

/** A click handler that sends one message. */
export const sending = (message: FromTicket) => () => {
  send(message);
};

export const linkOpener = (from?: string) => (target: string) => {
  send({ type: 'open-link', target, from });
};
