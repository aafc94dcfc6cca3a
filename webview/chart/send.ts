import type { FromChart } from './messages';
import { host } from '../shared/host';

export function send(message: FromChart): void {
  host.postMessage(message);
}
