import * as vscode from 'vscode';
import { handOff } from '../../app/operations/hand-off';
import type { Condition } from '../../model/exit-gate';
import { commandOfStep } from '../actions';
import type { OnMap } from '../app';
import { inert } from '../inert';
import { offer, showCompletion } from '../notices';
import { perform } from '../perform';
import { pick } from '../target';

function atShutGate(unmet: Condition[]): (vscode.QuickPickItem & { condition?: Condition })[] {
  return [
    { label: 'Not met', kind: vscode.QuickPickItemKind.Separator },
    ...unmet.map((condition) => ({
      label: condition.title,
      iconPath: new vscode.ThemeIcon('circle-large-outline'),
      detail: inert(condition.reason),
      condition,
    })),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    {
      label: 'Save a BLOCKED packet',
      iconPath: new vscode.ThemeIcon('circle-slash'),
      detail: 'It names the conditions that fail, and who owns them.',
    },
  ];
}

/** An open gate is passed on the Finish page. At a shut one, the map can be handed off as blocked. */
export async function handOffMap({ map }: OnMap): Promise<void> {
  const unmet = Object.values(map.assessment.gate).filter(({ met }) => !met);
  if (unmet.length === 0) {
    await vscode.commands.executeCommand('wayfinder.finish', { map: map.location });
    return;
  }
  const { condition } = await pick(atShutGate(unmet), {
    title: inert(`Hand Off “${map.assessment.effort.title}”`),
    placeHolder: 'The exit gate is shut. Work on a condition, or hand off as blocked',
    ignoreFocusOut: true,
  });
  if (condition) {
    const command = commandOfStep(map.assessment, condition.action) ?? 'wayfinder.assess';
    await vscode.commands.executeCommand(command, { map: map.location, handle: condition.handle });
    return;
  }
  const completion = await perform(map, handOff, { outcome: 'BLOCKED' });
  const open = () => vscode.commands.executeCommand('vscode.open', map.uriOf(completion.handle));
  if (completion.outcome === 'RECONCILE_REQUIRED') showCompletion(map, completion);
  else offer('info', `${completion.message} Nothing has been started.`, { 'Open Packet': open });
}
