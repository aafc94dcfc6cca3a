import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { TRACKER_PARAGRAPH } from '../../model/instructions';
import { inAgentHome } from '../../agents/home';
import { replaceFile } from '../../system/atomic-write';
import { AGENTS } from '../../agents';
import type { App } from '../app';
import { inert } from '../inert';
import { offer, showFailure } from '../notices';
import { pick } from '../target';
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
    ...AGENTS.map((agent) => ({
      label: agent.title,
      description: inert(inAgentHome(agent, agent.mcpFile)),
      agent,
    })),
    {
      label: 'My existing Wayfinder skills',
      description: 'a paragraph for docs/agents/issue-tracker.md',
      agent: undefined,
    },
  ];
  const { agent } = await pick(items, { placeHolder: 'What should work maps through Wayfinder’s gates?' });
  if (!agent) return offerParagraph();

  const launcher = await app.dispatch.launcher();
  const path = inAgentHome(agent, agent.mcpFile);
  const snippet = await vscode.workspace.openTextDocument({
    content: agent.addServer('', launcher),
    language: path.endsWith('.json') ? 'json' : 'plaintext',
  });
  await vscode.window.showTextDocument(snippet, { preview: true });
  const failed = (error: unknown) => {
    showFailure(app, error);
  };
  const write = async () => {
    await rewrite(path, (present) => agent.addServer(present, launcher));
    offer('info', `${agent.title} has Wayfinder’s tools from its next start.`, {
      'Tell My Skills Too': () => offerParagraph().catch(failed),
    });
  };
  offer('info', `This belongs in ${path}. The rest of that file is left as it is.`, {
    'Write It': () => write().catch(failed),
  });
}
