import type { FromMap } from '../../src/pages/map';
import { host } from '../shared/host';

/** A handler that sends this message. */
export const sending = (message: FromMap) => () => {
  host.postMessage(message);
};
