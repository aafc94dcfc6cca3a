import { InputError } from '../../model/errors';
import { countOf, doubtSchema, followUpsSchema, sharpenedFogSchema, type FollowUps } from '../../model/follow-ups';
import { fieldsOf, readDraft } from './draft-packet';
import { isMapping, PacketFields } from './packet-fields';

const KEYS = Object.keys(followUpsSchema.shape);

/** The `follow_ups` of a result. Nothing, if it suggests nothing. */
export function readFollowUps(result: PacketFields): FollowUps | undefined {
  const [data, ...more] = result.items('follow_ups');
  if (data === undefined) return undefined;
  if (!isMapping(data) || more.length > 0)
    throw new InputError(`The packet’s follow_ups must be one mapping, with any of ${KEYS.join(', ')}.`);
  const fields = new PacketFields(data, KEYS, 'The packet’s follow_ups');
  const followUps = {
    tickets: fields.items('tickets').map((item, at) => readDraft(item, `Follow-up ticket ${at + 1}`)),
    fog: fields.list('fog'),
    cleared_fog: fields.list('cleared_fog'),
    sharpened_fog: fields.items('sharpened_fog').map((item, at) => {
      const entry = fieldsOf(item, sharpenedFogSchema.shape, `Sharpened fog ${at + 1}`, 'fog');
      return { fog: entry.text('fog'), into: entry.text('into') };
    }),
    doubts: fields.items('doubts').map((item, at) => {
      const entry = fieldsOf(item, doubtSchema.shape, `Doubt ${at + 1}`, 'ticket');
      return { ticket: entry.text('ticket'), why: entry.text('why') };
    }),
  };
  return countOf(followUps) > 0 ? followUps : undefined;
}
