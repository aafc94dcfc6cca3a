// The local tracker's own reading and editing, without the disk, which would make each input a hundred times dearer.
import { learnHabits } from '../../src/format/write/habits';
import { readMapText } from '../../src/format/read/map-reader';
import { readTicketText } from '../../src/format/read/ticket-reader';
import { EditableText, withLineFeeds } from '../../src/markdown/editable-text';
import { assess } from '../../src/model/assessment';
import { assembleEffort } from '../../src/trackers/local/assemble';
import { ForeignTickets } from '../../src/trackers/local/foreign';
import { TicketEditor } from '../../src/trackers/local/ticket-editor';
import { SUBJECT } from '../unit/writer/dialects';
import { MAP } from '../unit/writer/effort-on-disk';

const FOLDER = '/shop/.scratch/bakery';

export function read(files, map = MAP) {
  const tickets = Object.entries(files).map(([handle, text]) => ({
    handle,
    read: readTicketText(withLineFeeds(text)),
  }));
  const { effort, names } = assembleEffort(
    {
      folder: FOLDER,
      mapName: 'map.md',
      builds: [],
      map: readMapText(withLineFeeds(map)),
      tickets,
      neighbours: [],
      exists: () => false,
      problems: [],
    },
    new ForeignTickets(FOLDER),
  );
  const assessment = assess(effort, 0);
  const subject = effort.tickets.find(({ handle }) => handle === SUBJECT);
  const isHeld = subject !== undefined && assessment.route.heldBecause(subject) !== undefined;
  return { ...assessment, names, subject, isHeld, isFree: assessment.route.frontier.includes(subject) };
}

/** The files after one write to the subject. */
export function edit(files, write) {
  const { effort, names, subject } = read(files);
  const text = new EditableText(files[SUBJECT]);
  const habits = learnHabits(Object.values(files).map(withLineFeeds), 'upstream');
  write(new TicketEditor(text, subject, habits, names), effort);
  return { ...files, [SUBJECT]: text.raw };
}
