import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { digestOf } from '../../model/digest';
import { replaceFile } from '../../system/atomic-write';
import type { MapState } from '../../trackers/github/state';

/** Raise it whenever `MapState` changes. */
const SHAPE = 3;

/** The last good reading of one map. It is only ever shown: every write starts from a new reading. */
export class KeptState {
  private readonly path: string;

  constructor(storage: string, location: string) {
    this.path = join(storage, 'github', `${digestOf(location.toLowerCase())}.json`);
  }

  /** A state of another shape is not worth converting, since the next reading replaces it. */
  async read(): Promise<MapState | undefined> {
    const text = await readFile(this.path, 'utf8').catch(() => '{}');
    const kept = JSON.parse(text) as { shape?: number; state?: MapState };
    return kept.shape === SHAPE ? kept.state : undefined;
  }

  async write(state: MapState): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true });
    await replaceFile(this.path, Buffer.from(JSON.stringify({ shape: SHAPE, state })));
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }
}
