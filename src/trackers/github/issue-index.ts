import { titleKey } from '../../model/words';
import { isSameRepository, issueUrl, keyOf, type IssueAddress } from './address';
import type { Issue, MapState } from './state';

/** Finds the handle of an issue that was read, by any address that it has had or by its title. */
export class IssueIndex {
  private readonly byKey = new Map<string, Issue>();

  constructor(private readonly state: MapState) {
    for (const [key, issue] of Object.entries(state.outside))
      if (issue) this.byKey.set(key, issue).set(keyOf(issue.address), issue);
    for (const issue of state.children) this.byKey.set(keyOf(issue.address), issue);
  }

  handleOf(address: IssueAddress | undefined): string | undefined {
    const { asked, map } = this.state;
    const present = address && isSameRepository(address, asked) ? { ...map.address, number: address.number } : address;
    const issue = present && this.byKey.get(keyOf(present));
    return issue && issueUrl(issue.address);
  }

  titled(title: string): string[] {
    return this.state.children
      .filter((issue) => titleKey(issue.title) === titleKey(title))
      .map(({ address }) => issueUrl(address));
  }
}
