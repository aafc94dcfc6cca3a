// Invented maps and tickets that the cases are built from.

export const map = ({ decisions = '', fog = '', out = '', destination = 'A bakery ready to open.' } = {}) =>
  `# Bakery\n\n## Destination\n\n${destination}\n\n## Notes\n\nSmall town.\n\n## Decisions so far\n\n${decisions}\n\n` +
  `## Not yet specified\n\n${fog}\n\n## Out of scope\n\n${out}\n`;

export const question = '## Question\n\nWhich one?\n';
export const answer = '\n## Answer\n\nThe small one.\n';
export const ticket = (header, rest = '', title = 'A question') => `# ${title}\n\n${header}\n\n${question}${rest}`;
export const open = (blockers = 'none', title) =>
  ticket(`Type: grilling\nStatus: open\nBlocked by: ${blockers}`, '', title);
export const done = (title) => ticket('Type: grilling\nStatus: resolved', answer, title);
export const yaml = (fields, rest = '') => `---\n${fields}\n---\n\n# A question\n\n${question}${rest}`;
export const contract = (id, type, mode, status, blockers = 'none', claim = 'none', resolution = '') =>
  `# Question ${id}\n\nID: ${id}\nType: ${type}\nMode: ${mode}\nStatus: ${status}\nBlocked by: ${blockers}\nClaim: ${claim}\n\n` +
  `${question}\n## Resolution\n\n${resolution}\n\n## Rationale and sources\n\n## Constraints and dependency effects\n`;

/** 01 is resolved, 02 and 03 are open, and 04 is the ticket under test. */
export const beside = (text) => ({
  'issues/01-oven.md': done('Pick an oven'),
  'issues/02-site.md': open('none', 'Pick a site'),
  'issues/03-flour.md': open('none', 'Pick a mill'),
  'issues/04-hours.md': text,
});
export const bounded = 'A bakery ready to open.\n\nScope: the first shop\nAcceptance: the owner signs the plan';
export const indexed = '- [Pick an oven](issues/01-oven.md) — gas';
