/** What the map remembers for the trace, each as a comment on a line of its own. */

/**
 * `no-spec` and `no-ticket` are a person's word about the decision as it then stood. `cited-as` does for plain
 * citations what a stamp does in a link: it holds the digests of passages that were written for that state.
 */
export interface TraceMark {
  kind: 'no-spec' | 'no-ticket' | 'cited-as';
  /** Names the decision, and outlasts the renaming of its file. */
  key: string;
  state: string;
  passages: string[];
}

export const TRACE_MARK = /^<!-- wayfinder:(no-spec|no-ticket|cited-as) (\S+)=(\w+)((?: \w+)*) -->[ \t]*$/gm;

export function readTraceMarks(mapText: string): TraceMark[] {
  return [...mapText.matchAll(TRACE_MARK)].map(([, kind, key = '', state = '', passages = '']) => ({
    kind: kind as TraceMark['kind'],
    key,
    state,
    passages: passages.split(' ').slice(1),
  }));
}
