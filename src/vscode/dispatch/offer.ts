import * as vscode from 'vscode';
import { plural } from '../../model/words';
import type { App } from '../app';
import { offer } from '../notices';

/** Offers to turn dispatch on when a new map has research that agents could start now. */
export function offerToDispatch({ maps, dispatch }: App, location: string): void {
  const research =
    maps.get(location)?.assessment?.route.frontier.filter(({ type, mode }) => type === 'EVIDENCE' && mode === 'AFK') ??
    [];
  if (research.length === 0 || dispatch.state.setups.some(({ config }) => config?.enabled)) return;
  offer('info', `${plural(research.length, 'evidence ticket')} could be worked by agents now.`, {
    Dispatch: () => vscode.commands.executeCommand('wayfinder.toggleDispatch', { map: location }),
  });
}
