import { host } from '../shared/host';
import type { FromSpec } from './messages';

export const sending = (message: FromSpec) => () => {
  host.postMessage(message);
};
