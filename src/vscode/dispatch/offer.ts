import * as vscode from 'vscode';
import { plural } from '../../model/words';
import type { App } from '../app';
import { offer } from '../notices';

/** A fresh map's independent research can begin at once, but only on the user's word. */
export function offerToDispatch({ maps, dispatch }: App, location: string): void {
  const research =
    maps.get(location)?.assessment?.route.frontier.filter(({ type, mode }) => type === 'EVIDENCE' && mode === 'AFK') ??
    [];
  if (research.length === 0 || dispatch.state.stations.some(({ config }) => config?.enabled)) return;
  offer('info', `${plural(research.length, 'research ticket')} could be worked by agents now.`, {
    Dispatch: () => vscode.commands.executeCommand('wayfinder.toggleDispatch', { map: location }),
  });
}
