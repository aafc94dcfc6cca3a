/** Names for new files and folders that can be checked out on every system, whichever one they were made on. */

/** Windows takes these for devices, whatever extension follows. */
const DEVICE = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]|con(?:in|out)\$)(?= *(?:\.|$))/i;
const LONGEST_SLUG = 48;

/** The nearest name to `name` that is never a path, and that Windows allows. */
export function portableName(name: string): string {
  const plain = name
    .normalize('NFC')
    .replace(/[<>:"/\\|?*\p{Cc}]/gu, '-')
    .replace(/(?<![. ])[. ]+$/, '');
  return plain.replace(DEVICE, '$&-1') || 'file';
}

/** A title's words in lower case. It is empty where the title has none. */
export function slugOf(title: string): string {
  const words =
    title
      .normalize('NFC')
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const slug = Array.from(words.join('-')).slice(0, LONGEST_SLUG).join('').replace(/-$/, '');
  return slug && portableName(slug);
}
