import { spawnSync } from 'node:child_process';
import { openSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { requireProgram } from './programs';

let consoleStreams: [number, number, number] | undefined;

/**
 * The streams of the terminal that this process runs in. On Windows the editor's runtime is a GUI program, whose own
 * streams are no terminal, but it is attached to the launcher's console and can open that.
 */
export function terminalStreams(): [number, number, number] {
  if (process.platform !== 'win32' || process.versions.electron === undefined) return [0, 1, 2];
  // A console is only recognised as one through a handle that can both read and write.
  const open = (name: string) => openSync(`\\\\.\\${name}`, 'r+');
  return (consoleStreams ??= [open('CONIN$'), open('CONOUT$'), open('CONOUT$')]);
}

/** Shows `text` until a key is pressed. Where there is no terminal, it does nothing. */
export async function holdTerminal(text: string): Promise<void> {
  const stdio = terminalStreams();
  if (!stdio.every(isatty)) return;
  const message = `\r\n${text}\r\nPress any key to close.\r\n`;
  if (process.platform === 'win32') {
    writeSync(stdio[2], message);
    spawnSync(requireProgram('cmd'), ['/d', '/c', 'pause'], { stdio: [stdio[0], 'ignore', 'ignore'] });
    return;
  }
  process.stdin.setRawMode(true);
  process.stderr.write(message);
  await new Promise((resolve) => process.stdin.once('data', resolve).once('end', resolve).once('error', resolve));
  process.stdin.destroy();
}
