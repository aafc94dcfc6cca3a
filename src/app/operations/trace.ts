import { setTraceMarks } from '../../format/write/trace-marks';
import { EditableText } from '../../markdown/editable-text';
import { currentDecisions, type Decision } from '../../model/decisions';
import { Blocked, InputError } from '../../model/errors';
import type { Route } from '../../model/route';
import { titleKey } from '../../model/words';
import { findTicket } from '../find-ticket';
import type { Operation } from '../operation';
import { keyOf, stateOf } from '../trace/citables';
import { needsTicket, previewOf, traceFixFor, type FixRequest } from '../trace/fixes';
import { recordOutdatedCitations, setCitedAs } from '../trace/record-citations';

const GONE = 'That problem is no longer there.';

/** By handle or title, or else as its ticket would be found. */
export function findDecision(route: Route, name: string): Decision {
  const decisions = currentDecisions(route);
  const inMap = decisions.filter(({ ticket, title }) => !ticket && titleKey(title) === titleKey(name));
  const named = decisions.find(({ handle }) => handle === name) ?? (inMap.length === 1 ? inMap[0] : undefined);
  if (named) return named;
  const ticket = findTicket({ ...route.effort, builds: [] }, name);
  const held = decisions.find(({ handle }) => handle === ticket.handle);
  if (!held) throw new InputError(`“${ticket.title}” holds no current decision.`);
  return held;
}

/** `shown` is the preview that the person saw. Nothing else is written in its place. */
export const fixTrace: Operation<FixRequest & { shown?: string }> = {
  check(route, _, { finding, shown, ...choices }) {
    if (!finding) return undefined;
    if (needsTicket(finding) && choices.into === undefined)
      return { refused: 'Say which build ticket is to carry it.' };
    const fix = traceFixFor(route, { finding, ...choices });
    if (!fix) return { refused: GONE };
    const preview = previewOf(fix);
    if (shown !== undefined && shown !== preview)
      return { refused: 'The decision or the text has changed since you looked. Look again.' };
    return {
      needsPerson:
        'A fix changes a spec or a build ticket only when a person asks for it. Ask them to run this in a terminal, or to use the editor.',
      wish: `fix a gap in the trace. ${preview}`,
    };
  },

  async run({ writer, route }, request) {
    const fix = traceFixFor(route, request);
    if (!fix) throw new Blocked(GONE);
    const { handle, text } = fix.document;
    const trial = new EditableText(text);
    const { adds, checked } = fix.edit(trial);
    if (trial.raw !== text) {
      await recordOutdatedCitations(writer, route, fix.document);
      await writer.editText(handle, (present) => {
        if (fix.edit(present).adds.join() !== adds.join()) throw new Blocked(`${handle} has just changed. Look again.`);
      });
    }
    const cited = checked[0]?.cited;
    if (cited) {
      await writer.editMap((map) => {
        setCitedAs(map, cited, stateOf(cited), checked);
      });
    }
    return { outcome: 'MAP_READY', message: previewOf(fix) };
  },
};

/** Marks a decision, as it now stands, as needing no place in the spec or in a build ticket. */
export const exempt: Operation<{ decision: string; from: 'spec' | 'tickets'; undo?: boolean }> = {
  check(route, _, { decision }) {
    if (decision !== undefined) findDecision(route, decision);
    return {
      needsPerson:
        'Only a person can say what a decision does not need. Ask them to run this in a terminal, or to use the editor.',
    };
  },

  /** The route is the same afterwards, so there is nothing to settle. */
  async run({ writer, route }, { decision: name, from, undo = false }) {
    const decision = findDecision(route, name);
    await writer.editMap((map) => {
      const marks = undo ? [] : [{ state: stateOf(decision), passages: [] }];
      setTraceMarks(map, { kind: from === 'spec' ? 'no-spec' : 'no-ticket', key: keyOf(decision) }, () => marks);
    });
    const place = from === 'spec' ? 'place in the spec' : 'build ticket';
    return { outcome: 'MAP_READY', message: `“${decision.title}” needs ${undo ? `a ${place} again` : `no ${place}`}.` };
  },
};
