/** The fix for `not-utf8`, and the migration of the files that version 1 kept in Windows-1252. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { decodeText } from './encoding';

const UTF8_RUN =
  /((?:[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})+)/;
/** A letter and then closing punctuation, as in „Fuß“, or a sign and then a fraction, is valid UTF-8 by chance. */
const EITHER = /^(?:[\xc2-\xef][\x85\x91-\x94\x96\x97\x99\xa0\xab\xae\xb0\xb2\xb3\xbb-\xbe]+)+$/;
/** Version 1 wrote what the encoding lacks as a character reference. */
const REFERENCE = /&#x((?:10|[1-9a-f])[0-9a-f]{2,4});/g;

const from1252 = (bytes: string) => legacyHookDecode(Buffer.from(` ${bytes}`, 'latin1'), 'windows-1252').slice(1);

/** In a UTF-8 file with some Windows-1252 pasted in, only those bytes are converted. */
export function convertFromWindows1252(content: Buffer): string {
  const { text, mark } = decodeText(content);
  if (mark?.startsWith('utf-16')) return text;
  const bytes = content.toString('latin1', mark ? 3 : 0);
  const parts = bytes.split(UTF8_RUN);
  const runs = parts.filter((_, at) => at % 2 === 1);
  const invalid = text.split('\ufffd').length - 1;
  const hasUtf8 = mark !== null || runs.length > invalid || runs.some((run) => !EITHER.test(run));
  const converted = (hasUtf8 ? parts : [bytes])
    .map((part, at) => (at % 2 === 1 ? Buffer.from(part, 'latin1').toString() : from1252(part)))
    .join('');
  const inEncoding = from1252(String.fromCharCode(...Array(256).keys()));
  return converted.replace(REFERENCE, (reference, hex: string) => {
    const character = String.fromCodePoint(parseInt(hex, 16));
    return inEncoding.includes(character) ? reference : character;
  });
}
