/** Quick picks and the status bar draw `$(name)` as an icon; notifications and prompts make links of `[a](command:b)`. */
export function inert(text: string): string {
  return text.replaceAll('$(', '$\u200b(').replaceAll('](', ']\u200b(');
}
