export function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+/, '');
}
