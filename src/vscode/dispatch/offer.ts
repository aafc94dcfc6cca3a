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

/** Makes that offer for the first new map that is charted while an agent's terminal is open. */
export function offerWhenCharted(app: App, terminal: vscode.Terminal): void {
  const known = new Set(app.maps.all.map(({ location }) => location));
  const watching = vscode.Disposable.from(
    app.maps.onDidChange(() => {
      const charted = app.maps.all.find(
        ({ location, assessment }) => !known.has(location) && assessment && assessment.effort.status !== 'CHARTING',
      );
      if (!charted) return;
      watching.dispose();
      offerToDispatch(app, charted.location);
    }),
    vscode.window.onDidCloseTerminal((closed) => {
      if (closed === terminal) watching.dispose();
    }),
  );
}
