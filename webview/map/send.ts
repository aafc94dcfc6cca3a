import type { FromMap } from './messages';
import { host } from '../shared/host';

/** A handler that sends this message. */
export const sending = (message: FromMap) => () => {
  host.postMessage(message);
};
