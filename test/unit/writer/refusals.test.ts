import assert from 'node:assert/strict';
import { appendFileSync, chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { Blocked } from '../../../src/model/errors';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { claimTicket } from '../../support/operations';
import { SUBJECT } from './dialects';
import { CLAIM, MAP, withEffort } from './effort-on-disk';

const OPEN = '# Menu\n\nStatus: open\n';
const CONFLICT = '<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n';
const refusal = (pattern) => (error) => error instanceof Blocked && pattern.test(error.message);

/** What happens to the file between the read and the write, what is said, and what the file then holds. */
const MEANWHILE = {
  changed: [(file) => appendFileSync(file, 'More.\n'), /something else changed it/, `${OPEN}More.\n`],
  'made read-only': [(file) => chmodSync(file, 0o444), /read-only/, OPEN],
  deleted: [(file) => rmSync(file), /it was deleted/, false],
};

describe('a write is refused', () => {
  for (const [name, [interfere, message, left]] of Object.entries(MEANWHILE)) {
    it(`when the file was ${name} after it was read`, () =>
      withEffort({ [SUBJECT]: OPEN }, async ({ tracker, path, text }) => {
        const write = tracker.change(async (writer) => {
          const { tickets } = await writer.read();
          interfere(path(SUBJECT));
          await writer.claim(tickets[0], CLAIM);
        });
        await assert.rejects(write, refusal(message));
        assert.equal(existsSync(path(SUBJECT)) && text(SUBJECT), left);
        assert.equal(readdirSync(path('issues')).length, left ? 1 : 0);
      }));
  }

  it('when the map changes during its edit', () =>
    withEffort({}, async ({ editMap, path, text }) => {
      const write = editMap((map) => {
        appendFileSync(path('map.md'), 'Theirs.\n');
        map.insert(0, 'Ours.\n');
      });
      await assert.rejects(write, refusal(/something else changed it/));
      assert.equal(text('map.md'), `${MAP}Theirs.\n`);
    }));

  it('in a merge conflict', () =>
    withEffort({ [SUBJECT]: OPEN + CONFLICT, 'map.md': MAP + CONFLICT }, async ({ claim, editMap }) => {
      await assert.rejects(claim('03'), refusal(/merge conflict/));
      await assert.rejects(
        editMap((map) => map.insert(0, 'x')),
        refusal(/merge conflict/),
      );
    }));

  it('when the file would be too large to read again', () =>
    withEffort({ [SUBJECT]: OPEN }, ({ change }) =>
      assert.rejects(change('03', { kind: 'question', question: 'long '.repeat(500_000) }), refusal(/2 MiB/)),
    ));

  it('when the editor’s guard objects', () =>
    withEffort({ [SUBJECT]: OPEN }, async ({ path, text }) => {
      const guarded = new LocalTracker(path('map.md'), () => Promise.reject(new Blocked('Unsaved changes.')));
      await assert.rejects(claimTicket(guarded, 'ann'), refusal(/Unsaved/));
      assert.equal(text(SUBJECT), OPEN);
    }));
});
