const { fstatSync, writeSync } = require('node:fs');

const STDOUT = 1;

/**
 * Stands in for `process.stdout`, whose first use loads Node's streams and sockets. It writes straight to a pipe or a
 * file, and leaves to the real stream a terminal, and whatever a write refuses: a full pipe, or a closed one.
 */
function directOutput() {
  const listeners = [];
  let stream;
  return {
    on(event, listener) {
      if (stream) stream.on(event, listener);
      else listeners.push([event, listener]);
    },
    write(text) {
      const rest = stream ? text : writeAtOnce(encode(text));
      if (rest.length === 0) return;
      stream = process.stdout;
      for (const [event, listener] of listeners.splice(0)) stream.on(event, listener);
      stream.write(rest);
    },
  };
}

/** `Buffer.from` would go through the text twice, the first time only to count. */
function encode(text) {
  const room = Buffer.allocUnsafe(text.length * 3);
  return room.subarray(0, room.write(text));
}

/** Returns the bytes that are left. */
function writeAtOnce(bytes) {
  let written = 0;
  try {
    if (fstatSync(STDOUT).isCharacterDevice()) return bytes;
    while (written < bytes.length) written += writeSync(STDOUT, bytes, written);
  } catch {
    // The real stream waits, or reports the error.
  }
  return bytes.subarray(written);
}

module.exports = { directOutput };
