import type { Effort } from './effort';
import { sameWordsKey } from './words';

export function isAcceptor({ acceptor }: Pick<Effort, 'acceptor'>, name: string | undefined): boolean {
  if (!acceptor || !name) return false;
  const key = (person: string) => sameWordsKey(person) || person;
  const [bareName = ''] = acceptor.split(/\s[(<—–]/);
  return key(name) === key(acceptor) || key(name) === key(bareName);
}
