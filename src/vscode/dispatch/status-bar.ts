import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import { plural } from '../../model/words';
import type { App } from '../app';
import { inert } from '../inert';
import { enabledSetups, failuresOf, reportOf } from './state';

interface Appearance {
  text: string;
  tooltip: string;
  background?: 'error' | 'warning';
  command?: string;
}

function appearanceOf({ dispatch: { state, needs } }: App): Appearance {
  const on = enabledSetups(state);
  const reports = on.flatMap((setup) => reportOf(setup) ?? []);
  const [failure] = failuresOf(state);
  const click =
    on.length > 0
      ? 'Click to turn dispatch off. Running sessions carry on.'
      : 'Click to start an agent session for each ticket that can be worked.';
  if (failure !== undefined)
    return {
      text: '$(error) Dispatch: error',
      tooltip: `${messageOf(failure)}\nThe Sessions view has the way out. ${click}`,
      background: 'error',
    };
  if (needs.size > 0)
    return {
      text: `$(bell-dot) Dispatch: ${on.length > 0 ? '' : 'off, '}${plural(needs.size, 'needs you', 'need you')}`,
      tooltip: `Click to see what needs you, or to turn dispatch ${on.length > 0 ? 'off' : 'on'}.`,
      background: 'warning',
      command: 'wayfinder.recoverBinding',
    };
  if (on.length === 0) return { text: '$(debug-pause) Dispatch: off', tooltip: click };
  const paused = reports.find((report) => report.state === 'paused');
  if (paused || !vscode.workspace.isTrusted)
    return {
      text: '$(debug-pause) Dispatch: paused',
      tooltip: `${paused?.notes.join(' ') ?? 'This workspace is not trusted.'}\n${click}`,
    };
  if (reports.length === 0) return { text: '$(sync~spin) Dispatch: starting', tooltip: click };
  const most = (count: 'busy' | 'capacity') => Math.max(...reports.map((report) => report[count]));
  return { text: `$(play-circle) Dispatch: running ${most('busy')} of ${most('capacity')}`, tooltip: click };
}

/** The toggle. It shows wherever there is a map to dispatch. */
export function showDispatchToggle(app: App): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('wayfinder.dispatch', vscode.StatusBarAlignment.Left);
  item.name = 'Wayfinder Dispatch';
  const draw = () => {
    const { text, tooltip, background, command = 'wayfinder.toggleDispatch' } = appearanceOf(app);
    Object.assign(item, {
      command,
      text,
      tooltip: inert(tooltip),
      backgroundColor: background && new vscode.ThemeColor(`statusBarItem.${background}Background`),
    });
    if (app.maps.all.some((map) => !app.maps.isQuiet(map)) || !text.endsWith('off')) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(item, app.dispatch.onDidChange(draw), app.maps.onDidChange(draw));
}
