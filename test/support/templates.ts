const CHOICES = {
  confidence: 'Likely',
  freshness_checked_at: '2026-05-03',
  parent_verification: 'pending',
  branch: 'UI',
  smoke_verification: 'passed',
  side_effects: 'false',
};

/** Fills a result's template as an agent would: `text` in every free-text field, indented as the hint is. */
export function fillTemplate(template, text) {
  return template
    .replace(/^(\w+): <.*>$/gm, (_, key) => `${key}: ${CHOICES[key]}`)
    .replace(/^( +)<.*>$/gm, (_, indent) => indent + text.replaceAll('\n', `\n${indent}`));
}
