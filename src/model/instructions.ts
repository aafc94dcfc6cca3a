import type { KnownType } from './ticket';

/** How to work each type of ticket, for an agent that has no skill of its own for it. */
export const HANDLER_INSTRUCTIONS: Record<KnownType, string> = {
  DECISION:
    'This choice belongs to a person. Look up whatever can be looked up, then put one question to them: the real ' +
    'options, what each costs, and which you would pick. Wait for their answer, and never supply it yourself. Report ' +
    'their choice in their words, with why. If they cannot judge it without trying something, report that it needs a ' +
    'prototype; if they want to wait, report it as deferred.',
  EVIDENCE:
    'Find the fact, and leave any choice that follows from it to a person. Prefer primary sources: the code, the ' +
    'official documentation, a measurement of your own. Open every source that you cite. Say how sure you are, what ' +
    'disagrees, and what you could not check. If it cannot be found out, report it as blocked rather than guess.',
  PROTOTYPE:
    'Build the smallest throwaway that lets a person answer this one question, about logic or about the interface. ' +
    'Keep it apart from the product’s code, and run it yourself first. Then tell the person how to run it, and wait. ' +
    'Report their real reaction and their choice. It gives no authority to merge, ship or build on the prototype.',
  PREREQUISITE:
    'Do only the bounded task that the ticket names, and only so far as it uncovers something that a decision needs. ' +
    'Ask before anything with side effects, and record who agreed. Report what you did, with evidence that someone ' +
    'else can check. If you cannot do it, report it as blocked, with an exact checklist for a person.',
};

/** The result to hand in for each type, as YAML. */
export const RESULT_TEMPLATES: Record<KnownType, string> = {
  DECISION:
    'kind: decision\nvalue: <what the person chose>\nowner: <their name>\nrationale: <why>\nrejected_alternatives: []',
  EVIDENCE: [
    'schema: wayfinder-evidence-v1',
    'outcome: RESOLVED',
    'ticket_handle: <the ticket’s handle>',
    'finding: <the answer>',
    'confidence: <Confirmed, Likely, Plausible, Unconfirmed, Conflicted, Stale or Unsupported>',
    'primary_source_handles: [<URLs, paths or git refs>]',
    'contradictions_or_limitations: []',
    'freshness_checked_at: <today, as YYYY-MM-DD>',
    'artifact_handle: <a file with your notes, or none>',
    'durable_context_handles: []',
    'parent_verification: <passed once the sources are inspected, else pending>',
  ].join('\n'),
  PROTOTYPE: [
    'schema: wayfinder-prototype-v1',
    'outcome: RESOLVED',
    'ticket_handle: <the ticket’s handle>',
    'branch: <LOGIC or UI>',
    'artifact_handle: <path of the prototype>',
    'run_command_or_url: <how to run it>',
    'smoke_verification: <passed or failed>',
    'human_owner: <who tried it>',
    'human_reaction: <what they said>',
    'accepted_decision: <what they chose>',
  ].join('\n'),
  PREREQUISITE:
    'kind: prerequisite\ndone: <what was done>\nevidence: <how it can be seen>\nside_effects: <true or false>\nauthority: <who agreed to them>',
};

export const OTHER_RESULTS =
  'Other results are `kind: blocked` or `kind: deferred`, each with a `reason`, and for a decision ' +
  '`kind: prototype-required` with a `question` and a `branch` (LOGIC or UI).';
