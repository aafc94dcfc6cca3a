import { join } from 'node:path';
import { TRACKER_DOCUMENT } from '../../format/read/tracker-document';
import { readTextFile } from './read-file';

/** Empty where the checkout has none, or it cannot be read. */
export function trackerDocumentOf(checkout: string): string {
  return readTextFile(join(checkout, TRACKER_DOCUMENT), checkout).text ?? '';
}
