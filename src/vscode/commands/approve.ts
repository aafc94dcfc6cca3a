import * as vscode from 'vscode';
import { unconfirmedClosing, whyUnapproved } from '../../dispatch/admission';
import type { Config } from '../../dispatch/config';
import { snapshotOf } from '../../dispatch/snapshot';
import { toYaml } from '../../format/packets/packets';
import { InputError } from '../../model/errors';
import { findTicket } from '../../app/find-ticket';
import type { App } from '../app';
import { inert } from '../inert';
import { confirm } from '../notices';
import { chooseMap, orCancel, type Target } from '../target';
import { requireTrust } from '../write-guard';
import { chooseConfig } from './dispatch';
import { waitingFor } from './sessions';

/** Approves only what the user is shown: an unconfirmed closing, an outsider's text, or an unanswered blocker. */
export async function approve(app: App, target: Target): Promise<void> {
  requireTrust();
  const config = await chooseConfig(app, target);
  const approval = await askApproval(app, target, config);
  await app.dispatch.changeAndTick(({ configs }) =>
    configs.change(config.checkout, ({ approved }) => approved.push(approval)),
  );
}

async function askApproval(app: App, target: Target, config: Config): Promise<string> {
  const map = await chooseMap(app.maps, target);
  const { route, effort } = map.assessment;
  const ticket = findTicket(effort, target.handle ?? '');
  const closing = unconfirmedClosing(ticket, app.dispatch.bindingOf(map.location, ticket), config);
  if (closing) {
    await confirm(`Do you accept this answer to “${ticket.title}”?`, ticket.answer || 'It has no answer.', 'Accept');
    return closing;
  }
  const located = { route, ticket };
  const aboutText = whyUnapproved(located, config);
  const { approval, message } = aboutText ?? waitingFor(app, target) ?? {};
  if (!approval || !message) throw new InputError('Nothing about that ticket is waiting for approval.');
  if (aboutText) {
    // It is shown as source so that HTML comments are visible. A modal dialog would stop the user from scrolling it.
    const content = toYaml({ map: effort.title, ...snapshotOf(located) });
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language: 'yaml' }));
    await orCancel(
      vscode.window.showWarningMessage(inert(`${message} May a worker be given the text that is open?`), 'Approve'),
    );
  } else await confirm(`Dispatch “${ticket.title}” all the same?`, message, 'Approve');
  return approval;
}
