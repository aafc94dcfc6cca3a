import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { TRACKER_PARAGRAPH } from '../../model/instructions';
import { inAgentHome } from '../../system/agent-homes';
import { replaceFile } from '../../system/atomic-write';
import { CLIENTS } from '../../tools/clients';
import type { App } from '../app';
import { inert } from '../inert';
import { offer, showFailure } from '../notices';
import { orCancel } from '../target';
import { guardWrite, requireTrust } from '../write-guard';
import { chooseFolder } from './agents';

async function rewrite(path: string, change: (present: string) => string): Promise<void> {
  guardWrite(path);
  const present = existsSync(path) ? await readFile(path) : undefined;
  await mkdir(dirname(path), { recursive: true });
  await replaceFile(path, Buffer.from(change(present?.toString() ?? '')), present);
}

/** The file opens with the paragraph in it, unsaved, for the user to keep or not. */
async function offerParagraph(): Promise<void> {
  const file = vscode.Uri.file(join(await chooseFolder(), 'docs', 'agents', 'issue-tracker.md'));
  const document = await vscode.workspace.openTextDocument(
    existsSync(file.fsPath) ? file : file.with({ scheme: 'untitled' }),
  );
  const editor = await vscode.window.showTextDocument(document);
  if (document.getText().includes(TRACKER_PARAGRAPH.split('\n', 1)[0] ?? '')) return;
  await editor.edit((edit) => {
    edit.insert(new vscode.Position(document.lineCount, 0), `${document.getText() && '\n'}${TRACKER_PARAGRAPH}\n`);
  });
}

export async function connectAgent(app: App): Promise<void> {
  requireTrust();
  const items = [
    ...CLIENTS.map((client) => ({
      label: client.title,
      description: inert(inAgentHome(client.agent, client.file)),
      client,
    })),
    {
      label: 'My existing Wayfinder skills',
      description: 'a paragraph for docs/agents/issue-tracker.md',
      client: undefined,
    },
  ];
  const { client } = await orCancel(
    vscode.window.showQuickPick(items, { placeHolder: 'What should work maps through Wayfinder’s gates?' }),
  );
  if (!client) return offerParagraph();

  const launcher = await (await app.dispatch.service()).dispatcher.launcher();
  const path = inAgentHome(client.agent, client.file);
  const snippet = await vscode.workspace.openTextDocument({
    content: client.add('', launcher),
    language: path.endsWith('.json') ? 'json' : 'plaintext',
  });
  await vscode.window.showTextDocument(snippet, { preview: true });
  const failed = (error: unknown) => {
    showFailure(app, error);
  };
  const write = async () => {
    await rewrite(path, (present) => client.add(present, launcher));
    offer('info', `${client.title} has Wayfinder’s tools from its next start.`, {
      'Tell My Skills Too': () => offerParagraph().catch(failed),
    });
  };
  offer('info', `This belongs in ${path}. The rest of that file is left as it is.`, {
    'Write It': () => write().catch(failed),
  });
}
