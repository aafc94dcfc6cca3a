import { loadDecoder } from '../lazy';

export interface DecodedText {
  text: string;
  /** The byte-order mark that it had, which a write keeps. */
  mark: 'utf-8' | 'utf-16le' | 'utf-16be' | null;
  /** Some bytes were not valid, and read as U+FFFD. Writing the text back would lose them. */
  isLossy: boolean;
}

export function decodeText(bytes: Buffer): DecodedText {
  const plain = bytes.toString();
  // Read as UTF-8, every byte-order mark is U+FEFF or invalid.
  if (!plain.startsWith('\ufeff') && !plain.includes('\ufffd')) return { text: plain, mark: null, isLossy: false };
  const { getBOMEncoding, legacyHookDecode } = loadDecoder();
  const [text, mark] = [legacyHookDecode(bytes, 'utf-8'), getBOMEncoding(bytes)];
  return { text, mark, isLossy: text.includes('\ufffd') && !encodeText(text, mark).equals(bytes) };
}

export function encodeText(text: string, mark: DecodedText['mark']): Buffer {
  const bytes = Buffer.from(mark ? `\ufeff${text}` : text, mark?.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return mark === 'utf-16be' ? bytes.swap16() : bytes;
}

/** Why these bytes cannot be taken in whole as text, if they cannot. */
export function whyNotText({ text, isLossy }: DecodedText): string | undefined {
  if (text.includes('\0')) return 'is binary, not text';
  return isLossy ? `is not UTF-8 at line ${firstBadLine(text)}` : undefined;
}

export function firstBadLine(text: string): number {
  return text.slice(0, text.indexOf('\ufffd')).split(/\r\n?|\n/).length;
}
