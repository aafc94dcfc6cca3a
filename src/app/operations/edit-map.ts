/** The operations that change what the map says about itself. */
import { readMapText } from '../../format/read/map-reader';
import { addEntries } from '../../format/write/list-edits';
import {
  addMapStatus,
  appendToSection,
  formatBoundary,
  setAcceptor,
  setGoal,
  setMapStatus,
  setSection,
} from '../../format/write/map-edits';
import { protect } from '../../format/write/protect';
import { escapeInline } from '../../markdown/inline';
import { refusal, required } from '../../model/errors';
import { withoutFormatting } from '../../model/words';
import { changeMapText } from '../completion';
import { checkEntries, checkSection } from '../map-entries';
import { editMapText } from '../map-index';
import { refusedIf, type Operation } from '../operation';

export interface MapEdits {
  /** Its scope and acceptance stay as they are. */
  destination?: string;
  notes?: string;
  /** What they said when the user began editing. */
  seen?: { destination?: string; notes?: string };
}

export const editMap: Operation<MapEdits> = {
  needsMap: true,
  check({ effort }, _, { seen = {}, ...edits }) {
    const present = { destination: effort.goal, notes: effort.notes };
    const field = (['destination', 'notes'] as const).find(
      (name) =>
        edits[name] !== undefined &&
        withoutFormatting(seen[name] ?? present[name]) !== withoutFormatting(present[name]),
    );
    return refusedIf(field && `Someone else changed the ${field} meanwhile. Look at theirs first.`, field);
  },

  async run({ writer, route: { effort } }, { destination, notes }) {
    if (destination !== undefined)
      checkSection('destination', required('destination', destination, 'Say where this effort ends.'));
    checkSection('notes', notes);
    const { scope, acceptance } = readMapText(`## Destination\n\n${destination ?? ''}\n`).about;
    if (scope.length + acceptance.length > 0)
      throw refusal('destination', 'Give the destination without its scope and acceptance, which stay as they are.');
    const changes = [
      destination !== undefined && effort.goal && `The destination was: ${effort.goal}`,
      notes !== undefined && effort.notes && `The notes were: ${effort.notes}`,
    ].flatMap((change) => change || []);
    const completion = await changeMapText(writer, 'The map is changed.', (text) => {
      if (destination !== undefined) setGoal(text, protect(destination));
      if (notes !== undefined) setSection(text, 'notes', protect(notes));
    });
    return { ...completion, changes };
  },
};

export interface Boundaries {
  scope?: string[];
  acceptance?: string[];
  /** An empty list states that nothing is. */
  outOfScope?: string[];
  acceptor?: string;
}

/** Adds what is given to what the map says already. */
export const setBoundaries: Operation<Boundaries> = {
  needsMap: true,
  check({ effort }, _, { acceptor }) {
    const needsPerson = `The product acceptor is ${effort.acceptor ?? ''}. Only a person can change that, in a terminal or in the editor.`;
    return acceptor && effort.acceptor !== null && effort.acceptor !== acceptor ? { needsPerson } : undefined;
  },

  run({ writer, route }, { scope, acceptance, outOfScope, acceptor }) {
    checkEntries({ scope, acceptance, outOfScope });
    return changeMapText(writer, 'The map states them.', (text) => {
      if (scope?.length) appendToSection(text, 'destination', formatBoundary('Scope', scope));
      if (acceptance?.length) appendToSection(text, 'destination', formatBoundary('Acceptance', acceptance));
      if (outOfScope?.length === 0 && !route.effort.outOfScopeStated) addEntries(text, 'outOfScope', ['None.']);
      addEntries(text, 'outOfScope', (outOfScope ?? []).map(escapeInline));
      if (acceptor) setAcceptor(text, acceptor);
    });
  },
};

export const supersedeMap: Operation<object> = {
  needsMap: true,
  worksOnClosedMap: ({ status }) => status !== 'SUPERSEDED',
  check: () => ({ needsPerson: 'Only a person can retire a map.' }),
  async run({ writer, route }) {
    await editMapText(writer, (text) => {
      setMapStatus(text, 'SUPERSEDED');
      if (readMapText(text.text).about.status !== 'SUPERSEDED') addMapStatus(text, 'SUPERSEDED');
    });
    return { outcome: 'MAP_READY', message: `“${route.effort.title}” is superseded.` };
  },
};
