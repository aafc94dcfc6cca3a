export interface Comment {
  /** Its URL, or its place in a file. Unique within its ticket. */
  id: string;
  /** The author and the time are empty where a file does not give them. */
  author: string;
  time: string;
  text: string;
  /** A stranger is anyone without write access. */
  from: 'teammate' | 'bot' | 'stranger';
  /** It says something, and came after the answer, which it may correct. */
  followsAnswer: boolean;
}

export interface AnswerSource {
  /** Such as "the comment by ann that is headed as the answer". */
  description: string;
  /** The id of the comment, unless the answer is in the ticket's own text. */
  comment?: string;
  /** Why a person should check it: it is a guess, or other comments read as answers too. */
  doubt?: string;
  /** When the comment was made. */
  time?: string;
}
