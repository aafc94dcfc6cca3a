import type { Notice } from '../maps';
import type { Row } from './row';
import { tooltip } from './tooltips';

/** The action comes first, since a narrow side bar cuts off the end of a long message. */
export function noticeRow(parent: string, { message, icon, action, command, url }: Notice, at: number): Row {
  return {
    id: `${parent} notice ${at}`,
    label: action ?? message,
    description: action && message,
    icon,
    color: icon === 'info' ? undefined : 'list.warningForeground',
    command,
    url,
    tooltip: () => tooltip(action ?? 'Notice', message, []),
  };
}
