import { briefMessages, type BriefView, type FromBrief } from '../../../webview/brief/messages';
import { briefOf, briefParts } from '../../app/brief';
import type { OnMap } from '../app';
import { copy } from '../notices';
import { chooseMap } from '../target';
import { onePagePerMap } from './map-pages';
import { followLink } from './ticket-links';

export const showBriefPage = onePagePerMap<FromBrief, BriefView>({
  name: 'brief',
  label: 'Brief',
  messages: briefMessages,
  viewOf: (_, map) => ({ map: map.location, parts: briefParts(map.assessment.route, map, 'person') }),
  viewOfError: (error) => ({ error }),
  async receive(app, location, message) {
    const map = await chooseMap(app.maps, { map: location });
    const { effort, route } = map.assessment;
    if (message.type === 'open-link') await followLink(map, effort.handle, message.target);
    // It is copied to be pasted to an agent.
    else await copy('Brief', briefOf(route, map, 'agent'));
  },
});

export function showBrief({ app, map }: OnMap): void {
  showBriefPage(app, map.location);
}
