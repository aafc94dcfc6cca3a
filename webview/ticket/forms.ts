import { CONFIDENCES, type Outcome, type OutcomeOf } from '../../src/model/outcome';

export type Values = Record<string, string | string[] | boolean>;

/** The fields that a form shows. Follow-ups have a list of their own. */
export function valuesOf(outcome: Outcome): Values {
  return Object.fromEntries(Object.entries(outcome).filter(([name]) => name !== 'follow_ups')) as Values;
}

export interface FieldSpec {
  label: string;
  /** `passed` is a check box for a field whose value is "passed" or not. */
  control: 'line' | 'text' | 'list' | 'check' | 'passed' | readonly (readonly [string, string])[];
  hint?: string;
  /** The gate does not need it, so it is folded away until it holds something. */
  optional?: boolean;
  when?: (values: Values) => boolean;
}

interface FormSpec<Kind extends Outcome['kind']> {
  /** What it is called among the ticket's possible outcomes. */
  choice: string;
  submit: string;
  fields: Partial<Record<keyof OutcomeOf<Kind>, FieldSpec>>;
}

const PLACES = 'URLs, paths or git refs';
const CHOOSE = ['', 'Choose…'] as const;
const BRANCH: FieldSpec = {
  label: 'It is about',
  control: [CHOOSE, ['LOGIC', 'Logic or state'], ['UI', 'The interface']],
};
const OUTPUTS = {
  durable_context_handles: {
    label: 'Durable context',
    control: 'list',
    optional: true,
    hint: 'Files that later work relies on. They must be in this checkout.',
  },
  disposable_handles: { label: 'Disposable outputs', control: 'list', optional: true },
  implementation_handles: {
    label: 'Potential implementation',
    control: 'list',
    optional: true,
    hint: 'Noted only. This ticket does not authorise using it.',
  },
} satisfies Record<string, FieldSpec>;
const REJECTED: FieldSpec = { label: 'Rejected alternatives', control: 'list', optional: true };

/** Nobody should have to say that they inspected sources which do not exist. */
const UNSOURCED: FieldSpec = { label: 'With no source to inspect, I stand by the finding', control: 'passed' };

/** What each form asks, and in what order. Whether that is enough is for the gate to say. */
export const FORMS: { [Kind in Outcome['kind']]: FormSpec<Kind> } = {
  decision: {
    choice: 'Decide',
    submit: 'Resolve',
    fields: {
      value: { label: 'Decision', control: 'text' },
      rationale: { label: 'Why', control: 'text' },
      owner: { label: 'Decided by', control: 'line' },
      evidence: { label: 'Evidence and assumptions', control: 'text', optional: true },
      constraints: { label: 'Constraints', control: 'text', optional: true },
      rejected_alternatives: REJECTED,
    },
  },
  evidence: {
    choice: 'Report',
    submit: 'Resolve',
    fields: {
      finding: { label: 'Finding', control: 'text' },
      confidence: { label: 'Confidence', control: [CHOOSE, ...CONFIDENCES.map((word) => [word, word] as const)] },
      primary_source_handles: { label: 'Primary sources', control: 'list', hint: PLACES },
      contradictions_or_limitations: {
        label: 'Contradictions or limitations',
        control: 'list',
        hint: 'Needed when there is no primary source.',
      },
      freshness_checked_at: { label: 'Sources checked on', control: 'line' },
      parent_verification: { label: 'I have inspected the sources, and they support the finding', control: 'passed' },
      secondary_source_handles: { label: 'Secondary sources', control: 'list', optional: true, hint: PLACES },
      artifact_handle: {
        label: 'Research notes',
        control: 'line',
        optional: true,
        hint: 'A path or URL, kept as this ticket’s evidence.',
      },
      ...OUTPUTS,
    },
  },
  prototype: {
    choice: 'Report',
    submit: 'Resolve',
    fields: {
      artifact_handle: { label: 'Where the prototype is', control: 'line', hint: 'A path, git ref or URL' },
      branch: BRANCH,
      run_command_or_url: { label: 'Command or URL that runs it', control: 'line' },
      smoke_verification: { label: 'It was run, and it worked', control: 'passed' },
      human_owner: { label: 'Tried by', control: 'line' },
      human_reaction: { label: 'Reaction', control: 'text' },
      accepted_decision: { label: 'Decision', control: 'text' },
      rationale: { label: 'Why', control: 'text', optional: true },
      rejected_alternatives: REJECTED,
      constraints_and_negative_requirements: { label: 'Constraints', control: 'list', optional: true },
      prototype_evidence_handles: { label: 'Screenshots and notes', control: 'list', optional: true, hint: PLACES },
      ...OUTPUTS,
      implementation_authority: {
        label: 'Authority to implement it',
        optional: true,
        control: [
          ['none', 'None'],
          ['separately-authorized', 'Given separately'],
        ],
      },
    },
  },
  prerequisite: {
    choice: 'Report',
    submit: 'Resolve',
    fields: {
      done: { label: 'What was done', control: 'text' },
      evidence: {
        label: 'How that can be seen',
        control: 'text',
        hint: 'A command’s output, a URL or a file: something that someone else could check.',
      },
      side_effects: { label: 'It had side effects', control: 'check' },
      authority: { label: 'Authorised by', control: 'line', when: (values) => values.side_effects === true },
      ...OUTPUTS,
    },
  },
  build: {
    choice: 'Report',
    submit: 'Mark Done',
    fields: {
      done: { label: 'What was done', control: 'text' },
      evidence: { label: 'How that can be seen', control: 'text', hint: 'A test run, a commit or a URL.' },
    },
  },
  readiness: {
    choice: 'Approve',
    submit: 'The Route Is Ready',
    fields: { owner: { label: 'Approved by', control: 'line' }, rationale: { label: 'Remarks', control: 'text' } },
  },
  deferred: {
    choice: 'Defer',
    submit: 'Defer',
    fields: {
      reason: { label: 'Why it can wait', control: 'text' },
      non_blocking: {
        label: 'The route can go on without it',
        control: 'check',
        hint: 'Only the product acceptor may say so. Otherwise its dependents keep waiting.',
      },
      owner: { label: 'Accepted by', control: 'line', when: (values) => values.non_blocking === true },
    },
  },
  blocked: {
    choice: 'Blocked',
    submit: 'Mark Blocked',
    fields: {
      reason: {
        label: 'What blocks it',
        control: 'text',
        hint: 'The missing authority or input, or a checklist for a person.',
      },
    },
  },
  'prototype-required': {
    choice: 'Needs a prototype',
    submit: 'Add Prototype Ticket',
    fields: {
      question: {
        label: 'The one question for the prototype',
        control: 'text',
        hint: 'This decision stays open, and waits for it.',
      },
      branch: BRANCH,
    },
  },
};

export function fieldsOf(outcome: Outcome): [string, FieldSpec][] {
  const hasNoSource =
    outcome.kind === 'evidence' &&
    [...outcome.primary_source_handles, ...outcome.secondary_source_handles].length === 0;
  const fields = Object.entries({
    ...FORMS[outcome.kind].fields,
    ...(hasNoSource && { parent_verification: UNSOURCED }),
  });
  return fields.filter(([, { when }]) => when?.(valuesOf(outcome)) ?? true);
}

const PREFILLED = ['owner', 'human_owner', 'freshness_checked_at'];

/** Whether the form holds any words of the user's. */
export function hasText(outcome: Outcome): boolean {
  const values = valuesOf(outcome);
  return fieldsOf(outcome).some(
    ([name, { control }]) =>
      (control === 'text' || control === 'line' || control === 'list') &&
      !PREFILLED.includes(name) &&
      String(values[name]).trim() !== '',
  );
}
