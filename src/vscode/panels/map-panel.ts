import * as vscode from 'vscode';
import { toMermaid } from '../../model/mermaid';
import { mapMessages, type FromMap, type ToMap } from '../../../webview/map/messages';
import type { App, OnMap } from '../app';
import { copy } from '../notices';
import { chooseMap, type Target } from '../target';
import { MapRows } from '../tree/map-rows';
import { onePagePerMap } from './map-pages';
import { pictureOf } from './map-picture';

export async function copyMermaid({ map }: OnMap): Promise<void> {
  await copy('Mermaid diagram', toMermaid(map.assessment.route));
}

async function receive(app: App, location: string, message: FromMap): Promise<void> {
  const run = (command: string | undefined, target: Target) =>
    command && vscode.commands.executeCommand(command, { map: location, ...target });
  if (message.type === 'open') await run('wayfinder.openTicket', { handle: message.handle });
  else if (message.type === 'open-fog') await run('wayfinder.openSource', { line: message.line });
  else if (message.type === 'open-spec')
    await run('wayfinder.openSource', { handle: app.maps.get(location)?.assessment?.effort.spec?.handle });
  else if (message.type === 'copy-mermaid') await run('wayfinder.copyMermaid', {});
  else {
    const map = await chooseMap(app.maps, { map: location });
    const rows = new MapRows(app, map, map.assessment);
    const unmet =
      message.type === 'meet' &&
      Object.values(map.assessment.gate).find(({ condition }) => condition === message.condition);
    const { command, handle } = unmet ? rows.condition(unmet) : rows.next();
    await run(command, { handle });
  }
}

export const showPicture = onePagePerMap<FromMap, ToMap>({
  name: 'map',
  label: 'Map',
  messages: mapMessages,
  viewOf: pictureOf,
  viewOfError: (error) => ({ error }),
  receive,
});

export function showMap({ app, map }: OnMap): void {
  showPicture(app, map.location);
}
