import * as vscode from 'vscode';
import { messageOf } from '../model/errors';
import { launcherPath } from '../system/paths';
import type { App } from './app';

/** Offers the server to the editor's own chat. Some editors lack this API, and in some it throws. */
export function provideMcpServer(app: App): vscode.Disposable {
  try {
    return vscode.lm.registerMcpServerDefinitionProvider('wayfinder', {
      provideMcpServerDefinitions() {
        const cwd = vscode.workspace.workspaceFolders?.[0]?.uri;
        const server = new vscode.McpStdioServerDefinition('Wayfinder', launcherPath(app.dispatch.stateFolder), [
          'mcp',
        ]);
        return cwd && vscode.workspace.isTrusted ? [Object.assign(server, { cwd })] : [];
      },
      async resolveMcpServerDefinition(server) {
        await app.dispatch.launcher();
        return server;
      },
    });
  } catch (error) {
    app.log.info(`This editor takes no MCP server from extensions; use Connect an Agent. (${messageOf(error)})`);
    return vscode.Disposable.from();
  }
}
