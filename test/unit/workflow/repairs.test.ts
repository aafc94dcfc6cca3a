import assert from 'node:assert/strict';
import { assess } from '../../../src/model/assessment';
import { outcomeSchema } from '../../../src/model/outcome';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { applyFix, claimTicket, concludeTicket, reconcile } from '../../support/operations';
import { MAP, withEffort } from '../writer/effort-on-disk';

const OVEN = 'issues/01-oven.md';
const ticket = (header, title = 'Oven') => `# ${title}\n\nType: grilling\n${header}\n\n## Question\n\nWhich?\n`;
const OPEN = ticket('Status: open');
const STAMPS = / <!-- wayfinder:gist .*? -->/g;
const RESOLVED = `${ticket('Status: resolved')}\n## Answer\n\nDeck.\n`;
const listing = (target) => `${MAP}\n- [Oven](${target}) — Deck.\n`;
const assessed = async (tracker) => assess(await tracker.read(), Date.now());

describe('Repairing an upstream-style effort', () => {
  it('indexes an answer that did not reach the map, without repeating it', () =>
    withEffort({ [OVEN]: OPEN }, async ({ tracker, text }) => {
      const failing = new LocalTracker(tracker.location, (path) => {
        if (path === tracker.location) throw new Error('The map has unsaved changes.');
      });
      const request = { handle: OVEN, actor: { kind: 'person', name: 'Ann' }, by: await claimTicket(failing, 'Ann') };
      const decision = outcomeSchema.parse({ kind: 'decision', value: 'Deck.', owner: 'Ann', rationale: 'Crust.' });
      assert.equal((await concludeTicket(failing, request, decision)).outcome, 'RECONCILE_REQUIRED');
      assert.deepEqual([text('map.md'), (await assessed(tracker)).next.action], [MAP, 'reconcile']);
      await reconcile(tracker);
      assert.equal(text('map.md').replace(STAMPS, ''), listing(OVEN));
      assert.deepEqual(
        [text(OVEN).match(/Deck|Crust|Claim/g), (await assessed(tracker)).healthy],
        [['Deck', 'Crust'], true],
      );
    }));

  it('lists and strikes several decisions at once, linked as they were', () => {
    const files = {
      [OVEN]: RESOLVED,
      'issues/02-menu.md': RESOLVED.replace('Oven', 'Menu'),
      'issues/03-site.md': ticket('Status: open', 'Site'),
      'map.md': `${MAP}\n- ~~[Oven](./${OVEN}) — Gas.~~ (not resolved)\n- [Site](issues/03-site.md) — Quay.\n`,
    };
    return withEffort(files, async ({ tracker, text }) => {
      await reconcile(tracker);
      const lines = [
        `- ~~[Oven](./${OVEN}) — Gas.~~ (not resolved)`,
        '- ~~[Site](issues/03-site.md) — Quay.~~ (not resolved)',
        `- [Oven](./${OVEN}) — Deck.`,
        '- [Menu](./issues/02-menu.md) — Deck.',
      ];
      assert.equal(text('map.md').replace(STAMPS, ''), `${MAP}\n${lines.join('\n')}\n`);
    });
  });

  for (const [code, files] of Object.entries({
    'resolved-not-indexed': { [OVEN]: RESOLVED },
    'indexed-not-resolved': { [OVEN]: OPEN, 'map.md': listing(OVEN) },
    'broken-link': { [OVEN]: RESOLVED, 'map.md': listing('issues/01-stove.md') },
    'type-mode-mismatch': { [OVEN]: ticket('Mode: AFK\nStatus: open') },
    'blocked-but-free': {
      [OVEN]: RESOLVED,
      'issues/02-menu.md': ticket('Status: blocked\nBlocked by: 01', 'Menu'),
      'map.md': listing(OVEN),
    },
    'duplicate-fog': { 'map.md': `${MAP}\n## Not yet specified\n\n- Staff\n- Staff\n` },
    'fog-already-ticketed': { [OVEN]: OPEN, 'map.md': `${MAP}\n## Not yet specified\n\n- Oven\n` },
  })) {
    it(`fixes ${code}, once`, () =>
      withEffort(files, async ({ tracker }) => {
        const { findings } = await assessed(tracker);
        assert.deepEqual(
          findings.map((finding) => finding.code),
          [code],
        );
        await applyFix(tracker, findings[0]);
        assert.deepEqual((await assessed(tracker)).findings, []);
        await assert.rejects(applyFix(tracker, findings[0]), /no longer there/);
      }));
  }
});
