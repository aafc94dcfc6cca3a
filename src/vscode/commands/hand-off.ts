import * as vscode from 'vscode';
import type { HandoffOutcome } from '../../model/effort';
import type { Condition } from '../../model/exit-gate';
import { handOff, specificationPrompt } from '../../app/operations/hand-off';
import { ACTION_COMMANDS } from '../actions';
import type { OnMap } from '../app';
import { inert } from '../inert';
import { copy, offer, showCompletion, showFailure } from '../notices';
import { perform } from '../perform';
import { pick } from '../target';

type Choice = vscode.QuickPickItem & { outcome?: HandoffOutcome; condition?: Condition };

const THROUGH_OPEN_GATE: Choice[] = [
  {
    outcome: 'READY_FOR_SPEC',
    label: 'Ready for a specification',
    description: 'READY_FOR_SPEC',
    detail: 'The route is clear, and a specification comes next.',
  },
  {
    outcome: 'DESTINATION_COMPLETE_WITHOUT_SPEC',
    label: 'Complete without a specification',
    description: 'DESTINATION_COMPLETE_WITHOUT_SPEC',
    detail: 'The decisions were the destination.',
  },
];

function atShutGate(unmet: Condition[]): Choice[] {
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
      outcome: 'BLOCKED',
      label: 'Save a BLOCKED packet',
      iconPath: new vscode.ThemeIcon('circle-slash'),
      detail: 'It names the conditions that fail, and who owns them.',
    },
  ];
}

export async function handOffMap({ app, map }: OnMap): Promise<void> {
  const unmet = Object.values(map.assessment.gate).filter(({ met }) => !met);
  const { outcome, condition } = await pick(unmet.length > 0 ? atShutGate(unmet) : THROUGH_OPEN_GATE, {
    title: inert(`Hand Off “${map.assessment.effort.title}”`),
    placeHolder:
      unmet.length > 0
        ? 'The exit gate is shut. Work on a condition, or hand off as blocked'
        : 'The exit gate is open. How does this effort end?',
    ignoreFocusOut: true,
  });
  if (!outcome) {
    const command = condition?.action && ACTION_COMMANDS[condition.action];
    await vscode.commands.executeCommand(command ?? 'wayfinder.assess', {
      map: map.location,
      handle: condition?.handle,
    });
    return;
  }

  const completion = await perform(map, handOff, { outcome });
  if (completion.outcome === 'RECONCILE_REQUIRED') {
    showCompletion(map, completion);
    return;
  }
  const uri = map.uriOf(completion.handle);
  const copyPrompt = () => copy('Prompt', specificationPrompt(uri.scheme === 'file' ? uri.fsPath : uri.toString()));
  const next: Record<string, () => unknown> =
    outcome === 'READY_FOR_SPEC' ? { 'Copy Specification Prompt': copyPrompt } : {};
  const open = async () => {
    await vscode.commands.executeCommand('vscode.open', uri);
    // Pressing one button closes the notification, and would take the other with it.
    if (outcome === 'READY_FOR_SPEC') offer('info', 'An agent can write the specification from this packet.', next);
  };
  offer('info', `${completion.message} Nothing has been started.`, { ...next, 'Open Packet': open });
  const { title } = map.assessment.effort;
  if (outcome === 'BLOCKED' || !map.close || map.assessment.effort.isClosed) return;
  const close = (): unknown =>
    map.close?.().catch((error: unknown) => {
      showFailure(app, error, { Retry: close });
    });
  offer('info', `“${title}” is still an open issue on GitHub.`, { 'Close Map': close });
}
