import type { FromChart } from '../../src/pages/chart';
import { host } from '../shared/host';

export function send(message: FromChart): void {
  host.postMessage(message);
}
