import { itReads } from './helper';
import { done, map, open, ticket } from './samples';

const conflict = (ours, theirs) => `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> other`;
const STATUSES = conflict('Status: resolved', 'Status: open');

const CONFLICTED = {
  'with its closing marker deleted': ticket(STATUSES.replace('\n>>>>>>> other', '')),
  'with its opening marker deleted': ticket(STATUSES.replace('<<<<<<< HEAD\n', '')),
  'with longer markers': ticket(STATUSES.replace(/[<=>]{7}/g, '$&$&')),
  'with no labels': ticket(STATUSES.replace(/ HEAD| other/g, '')),
  'with the base shown': ticket(conflict('Status: resolved\n||||||| base\nStatus: new', 'Status: open')),
  'in front matter': `---\n${STATUSES}\n---\n`,
  'in a fenced header': ticket(`\`\`\`yaml\n${STATUSES}\n\`\`\``),
  'in a comment': `${done()}\n<!--\n${conflict('a', 'b')}\n-->\n`,
  'in a proposal’s packet': `${open()}\n## Proposed resolution\n\n\`\`\`yaml\n${conflict('value: a', 'value: b')}\n\`\`\`\n`,
  'that runs out of a fence': `${done()}\n\`\`\`\n${conflict('a\n```', 'b\n```')}\n`,
};

describe('reading a merge conflict', () => {
  itReads([
    ...Object.entries(CONFLICTED).map(([name, text]) => ({
      name,
      files: { 'issues/01-a.md': text, 'issues/02-b.md': open('01') },
      tickets: { '01': { status: 'UNKNOWN', held: true, answer: '' } },
      frontier: [],
      findings: ['unreadable-file'],
    })),
    {
      name: 'the ticket keeps its title, and still blocks the tickets that it lists',
      files: { 'issues/01-a.md': ticket(`Blocks: 02\n${STATUSES}`, '', 'Pick an oven'), 'issues/02-b.md': open() },
      tickets: { '01': { title: 'Pick an oven' }, '02': { blockedBy: ['01'] } },
      frontier: [],
    },
    {
      name: 'a map shows both sides, and not the markers',
      files: { 'map.md': map({ destination: conflict('A shop.', 'A van.') }) },
      effort: { goal: 'A shop.\n\nA van.' },
      lines: { 'unreadable-file': 5 },
    },
    {
      name: 'in a chart plan',
      files: { 'map.md': `${map()}\n## Chart plan\n\n\`\`\`json\n${conflict('{}', '[]')}\n\`\`\`\n` },
      findings: ['unreadable-file'],
    },
    {
      name: 'an underlined heading and a banner are none',
      files: { 'issues/01-a.md': `Menu up\n=======\n\nType: task\n\n>>>>>>>>>> Read this <<<<<<<<<<\n` },
      frontier: ['01'],
      clean: true,
    },
  ]);
});
