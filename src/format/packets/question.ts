import { questionShape, type Question } from '../../model/conversation';
import { InputError } from '../../model/errors';
import { isMapping, PacketFields } from './packet-fields';
import { findPacket } from './packets';

/** Each is picked with one number key. */
const MOST_OPTIONS = 9;
const LONGEST_QUESTION = 20_000;

function readOption(given: unknown, at: number): Question['options'][number] {
  const fields = new PacketFields(isMapping(given) ? given : { label: given }, ['label', 'detail'], `Option ${at + 1}`);
  const label = fields.text('label').trim();
  if (label === '') throw new InputError(`Option ${at + 1} needs a label.`);
  return { label, detail: fields.text('detail').trim() };
}

export function readQuestion(given: unknown): Question {
  const keys = Object.keys(questionShape);
  const data = findPacket(given, { name: 'question', keys, marks: ['question'], fits: (one) => 'question' in one });
  const fields = new PacketFields(data, keys, 'The question');
  const [question, listed] = [fields.text('question').trim(), fields.items('options', true)];
  if (question === '') throw new InputError('Give the question.');
  if (listed.length > MOST_OPTIONS) throw new InputError(`A question has at most ${MOST_OPTIONS} options.`);
  const options = listed.map(readOption);
  const labels = options.map(({ label }) => label);
  if (new Set(labels).size < labels.length) throw new InputError('Two options have the same label.');
  const recommended = fields.text('recommended').trim() || undefined;
  if (recommended !== undefined && !labels.includes(recommended))
    throw new InputError(`The recommendation “${recommended}” is not the label of an option.`);
  if (JSON.stringify([question, options]).length > LONGEST_QUESTION)
    throw new InputError(
      `A question with its options has at most ${LONGEST_QUESTION.toLocaleString('en')} characters.`,
    );
  return { question, options, recommended };
}
