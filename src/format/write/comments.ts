import type { EditableText } from '../../markdown/editable-text';
import type { NewComment } from '../../model/changes';
import { shorten } from '../../model/words';
import { COMMENT_MARKS } from '../read/comments';
import { sectionsNamed } from '../read/document';
import { readTicketText } from '../read/ticket-reader';
import { escapeEntry, protect } from './protect';
import { paragraphs } from './records';
import { addSection, appendBlock, readForEditing } from './section-edits';

export function addComment(text: EditableText, comment: NewComment): void {
  const document = readForEditing(text);
  const author = shorten(comment.author.replaceAll('*', ''), 60);
  const block = paragraphs(
    readTicketText(text.text).answer ? COMMENT_MARKS.startAfterAnswer : COMMENT_MARKS.start,
    `**${escapeEntry(author)}, ${comment.time}**`,
    protect(comment.text),
    COMMENT_MARKS.end,
  );
  const section = sectionsNamed(document, 'comments').at(-1);
  if (section) appendBlock(text, document, section, block);
  else addSection(text, 'Comments', block);
}
