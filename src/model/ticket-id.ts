/** `T-01`, `t1` and `#T1` are one id. `R02` and `002` are not. */
export function idKey(id: string): string {
  return id.toLowerCase().replace(/^#|(?<=[a-z])-(?=\d+$)|(?<!\d)0+(?=\d)/g, '');
}
