import { addTo } from '../model/words';
import { MAP_COMMANDS } from './commands/map-commands';
import type { InputSpec, Command } from './commands/command';
import { COMMANDS } from './commands/index';
import { TICKET_COMMANDS } from './commands/ticket-commands';
import { WORK_COMMANDS } from './commands/work-commands';

const WIDTH = 100;

const FOOTER = [
  'Every command takes --json, --help, and --state DIR, the folder that holds the grants and the ledger.',
  'Exit codes: 0 done, 1 refused or left unfinished, 2 the request or the map could not be read.',
];

const START = `A map goes from chart to hand-off. At any point, assess says what to run next.

  wayfinder chart --file plan.yaml            See chart --help for a plan
  wayfinder assess MAP
  wayfinder claim MAP --owner NAME            Prints a ticket and a token
  wayfinder show MAP TICKET                   Gives the question, and the form of its result
  wayfinder resolve MAP --token TOKEN --file result.yaml
  wayfinder review MAP                        A person accepts what is theirs to decide
  wayfinder hand-off MAP`;

const EXAMPLES: Partial<Record<string, string>> = {
  chart: `name: Bakery
destination: |
  Open a bakery.
acceptor: Ann
scope:
  - |
    Bread
acceptance:
  - |
    A loaf is sold
outOfScope:
  - |
    Cakes
fog:
  - |
    Staffing
decisions:
  - title: |
      Site
    value: |
      The corner shop.
tickets:
  - title: |
      Find the rent
    question: |
      What is the rent?
    type: EVIDENCE
  - title: |
      Choose an oven
    type: DECISION
    blockers:
      - |
        Find the rent`,
  resolve: 'kind: decision\nvalue: |\n  A deck oven.\nowner: Ann\nrationale: |\n  The crust is better.',
  ask: 'question: |\n  Which oven?\noptions:\n  - label: Gas\n    detail: |\n      It is already piped in.\n  - label: Wood\nrecommended: Gas',
  'propose-spec': '# Bakery\n\n## Implementation Decisions\n\nWe bake in a [deck oven](issues/02-choose-an-oven.md).',
  'propose-tickets':
    'tickets:\n  - title: Install the oven\n    what_to_build: |\n      A working deck oven.\n    criteria:\n      - It bakes a loaf\n    blockers: []\n    decisions:\n      - issues/02-choose-an-oven.md',
  'graduate-fog': 'tickets:\n  - title: |\n      Choose the opening hours\n    type: DECISION',
};

const PLACEHOLDERS: Partial<Record<string, string>> = {
  owner: 'NAME',
  acceptor: 'NAME',
  token: 'TOKEN',
  renew: 'TOKEN',
  dispatch: 'UUID',
  blocker: 'TICKET',
  into: 'TICKET',
  from: 'spec|tickets',
  successor: 'TICKET',
  branch: 'LOGIC|UI',
  mode: 'HITL|AFK',
  type: 'TYPE',
  home: 'PLACE',
  outcome: 'OUTCOME',
};

function written(key: string, { kind, positional }: InputSpec): string {
  if (positional) return key;
  if (kind === 'document') return '--file PATH';
  return kind === 'flag' ? `--${key}` : `--${key} ${PLACEHOLDERS[key] ?? 'TEXT'}`;
}

/** The usual form. A dispatched worker's `--dispatch`, which stands for the rest, is left to the command's own help. */
export function usageOf(name: string, { inputs }: Command): string {
  const hasTwoForms = 'dispatch' in inputs && 'map' in inputs;
  const usuallyNeeded = hasTwoForms ? ['map', 'token' in inputs ? 'token' : 'ticket'] : [];
  const words = Object.entries(inputs).flatMap(([key, spec]) => {
    if (hasTwoForms && key === 'dispatch') return [];
    const word = written(key, spec);
    const isNeeded = usuallyNeeded.includes(key) || (spec.required && spec.kind !== 'document');
    return isNeeded ? (spec.positional ? `<${word}>` : word) : `[${word}]${spec.kind === 'list' ? '...' : ''}`;
  });
  return ['wayfinder', name, ...words].join(' ');
}

/** Two columns, the second wrapped. */
function table(rows: [string, string][]): string {
  const indent = Math.max(...rows.map(([term]) => term.length)) + 4;
  const line = new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?= |$)`, 'g');
  const wrap = (text: string) => (text.match(line) ?? []).join(`\n${' '.repeat(indent)}`);
  return rows.map(([term, text]) => `  ${term}`.padEnd(indent) + wrap(text)).join('\n');
}

function groupOf(name: string, { readOnly }: Command): string {
  if (readOnly) return 'Read:';
  if (name in WORK_COMMANDS || name === 'ask' || name === 'answer') return 'Work a ticket:';
  if (name in TICKET_COMMANDS) return 'Add or change a ticket:';
  return name in MAP_COMMANDS || name.startsWith('propose-') || name === 'exempt' ? 'Shape a map:' : 'Set up and run:';
}

export function overview(): string {
  const groups = new Map<string, [string, string][]>();
  for (const [name, command] of Object.entries(COMMANDS))
    if (command.summary) addTo(groups, groupOf(name, command), [name.padEnd(17), command.summary]);
  return [
    'Usage: wayfinder <command> [arguments], or wayfinder <command> --help',
    START,
    ...[...groups].map(([heading, rows]) => `${heading}\n${table(rows)}`),
    FOOTER.join('\n'),
  ].join('\n\n');
}

export function helpOn(name: string, command: Command): string {
  const rows = Object.entries(command.inputs).map(([key, spec]): [string, string] => [
    written(key, spec),
    spec.kind === 'document' ? `${spec.about}. It is YAML or JSON, by default read from standard input` : spec.about,
  ]);
  const example = EXAMPLES[name]?.replace(/^/gm, '  ');
  return [
    `Usage: ${usageOf(name, command)}`,
    command.summary,
    table(rows),
    ...(example ? [`For example, a file that holds:\n\n${example}`] : []),
    FOOTER.join('\n'),
  ].join('\n\n');
}
