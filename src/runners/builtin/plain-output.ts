/** The output of a custom command, which goes straight to the turn's log and is read from there. */
import { closeSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import type { Reporter } from '../../agents/drivers/driver';
import { KEPT_START, MARKER_LINE, trimLog } from './turn-log';

const MARKER = 'wayfinder-';
const READ_BYTES = 1024 * 1024;

export class PlainOutput {
  sessionId: string | undefined;
  wasRefused = false;
  private readonly decoder = new StringDecoder();
  private readonly buffer = Buffer.alloc(READ_BYTES);
  private offset = 0;
  private unfinished = '';
  private isMidLine = false;

  constructor(
    private readonly log: string,
    private readonly report: Reporter,
  ) {}

  /** Reads what is new, and only then lets the log be cut. */
  follow(hasExited = false): void {
    const [before, file] = [this.offset, openSync(this.log, 'r')];
    for (let size = READ_BYTES, reads = 0; size === READ_BYTES && (hasExited || reads < 16); reads++) {
      size = readSync(file, this.buffer, 0, READ_BYTES, this.offset);
      this.offset += size;
      const text = this.unfinished + this.decoder.write(this.buffer.subarray(0, size));
      const end = text.length - text.lastIndexOf('\n') > READ_BYTES ? text.length : text.lastIndexOf('\n') + 1;
      this.unfinished = text.slice(end);
      this.take(text.slice(0, end));
    }
    closeSync(file);
    const isQuiet = this.offset === before;
    const mayBeMarker = !this.isMidLine && MARKER.startsWith(this.unfinished.slice(0, MARKER.length));
    if (hasExited || (isQuiet && !mayBeMarker)) {
      this.take(this.unfinished);
      this.unfinished = '';
    }
    const cut = trimLog(this.log, hasExited || isQuiet);
    if (cut > 0) this.offset = Math.max(KEPT_START, this.offset - cut);
  }

  private take(text: string): void {
    if (text === '') return;
    const shown = text.split(/(?<=\n)/).filter((line, at) => {
      if ((at === 0 && this.isMidLine) || !MARKER_LINE.test(line)) return true;
      this.sessionId ??= /^wayfinder-session: (\S+)\r?\n/.exec(line)?.[1];
      this.wasRefused ||= line.startsWith('wayfinder-refused');
      return false;
    });
    this.isMidLine = !text.endsWith('\n');
    this.report.text('output', stripVTControlCharacters(shown.join('')));
  }
}
