import type { Neighbour } from './messages';
import { Icon, Link } from '../shared/basics';
import { Markdown } from '../shared/markdown';
import { CommentBox } from './discussion';
import { linkOpener, sending } from './send';

export function Neighbours({ tickets, withAnswers }: { tickets: Neighbour[]; withAnswers?: boolean }) {
  return (
    <ul class="plain neighbours">
      {tickets.map(({ handle, title, icon, standing, answer, caution, saidAfter, doubts }) => (
        <li key={handle}>
          <Icon name={icon} />
          <div>
            <Link onClick={sending({ type: 'open-ticket', handle })}>{title}</Link>{' '}
            <span class="muted">{standing}</span>
            {withAnswers && answer && <Markdown source={answer} openLink={linkOpener(handle)} />}
            {withAnswers && caution && <div class="muted">{caution}</div>}
            {withAnswers && saidAfter?.map((comment) => <CommentBox key={comment.id} comment={comment} on={handle} />)}
            {doubts?.map((doubt) => (
              <div key={doubt} class="muted">
                {doubt}
              </div>
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}
