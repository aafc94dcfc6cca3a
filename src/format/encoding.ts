export type Encoding = 'utf-8' | 'utf-8-bom' | 'utf-16le' | 'utf-16be' | 'windows-1252';

export interface DecodedText {
  text: string;
  encoding: Encoding;
}

// Bytes 0x80 to 0x9F. Node 20's own decoder reads them as Latin-1 control codes.
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** By byte-order mark, else as UTF-8, else as Windows-1252. Binary content gives nothing. */
export function decodeText(bytes: Buffer): DecodedText | undefined {
  const decoded = decodeAny(bytes);
  return decoded.text.includes('\0') ? undefined : decoded;
}

function decodeAny(bytes: Buffer): DecodedText {
  const mark = bytes.length >= 2 ? bytes.readUInt16BE(0) : 0;
  if (mark === 0xfffe) return { text: bytes.toString('utf16le', 2), encoding: 'utf-16le' };
  if (mark === 0xfeff) {
    const swapped = Buffer.from(bytes.subarray(2, bytes.length - (bytes.length % 2))).swap16();
    return { text: swapped.toString('utf16le'), encoding: 'utf-16be' };
  }
  const text = bytes.toString('utf8');
  if (text.startsWith('\ufeff')) return { text: text.slice(1), encoding: 'utf-8-bom' };
  if (!text.includes('\ufffd') || Buffer.from(text).equals(bytes)) return { text, encoding: 'utf-8' };
  return { text: decodeWindows1252(bytes), encoding: 'windows-1252' };
}

function byteFor(character: string): number | undefined {
  const special = WINDOWS_1252.indexOf(character);
  if (special >= 0) return 0x80 + special;
  const code = character.codePointAt(0) ?? 0;
  return code < 0x80 || (code >= 0xa0 && code <= 0xff) ? code : undefined;
}

function decodeWindows1252(bytes: Buffer): string {
  return bytes
    .toString('latin1')
    .replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252.charAt(character.charCodeAt(0) - 0x80))
    .replace(/&#x((?:10|[1-9a-f])[0-9a-f]{1,4});/g, (reference, hex: string) => {
      const character = String.fromCodePoint(parseInt(hex, 16));
      return byteFor(character) === undefined ? character : reference;
    });
}

export function encodeText({ text, encoding }: DecodedText): Buffer {
  switch (encoding) {
    case 'utf-8':
      return Buffer.from(text);
    case 'utf-8-bom':
      return Buffer.from(`\ufeff${text}`);
    case 'utf-16le':
      return Buffer.from(`\ufeff${text}`, 'utf16le');
    case 'utf-16be':
      return Buffer.from(`\ufeff${text}`, 'utf16le').swap16();
    case 'windows-1252': {
      // What the encoding lacks is written as a character reference, which Markdown shows as the character.
      const narrow = text.replace(/[^\0-\x7f]/gu, (character) => {
        const byte = byteFor(character);
        return byte === undefined ? `&#x${(character.codePointAt(0) ?? 0).toString(16)};` : String.fromCharCode(byte);
      });
      const bytes = Buffer.from(narrow, 'latin1');
      return decodeAny(bytes).text === text ? bytes : Buffer.from(text);
    }
  }
}
