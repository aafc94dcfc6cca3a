import type { Agent } from './agent';
import { inJson, stdio } from './mcp-config';

export const cursor: Agent = {
  name: 'cursor',
  title: 'Cursor',
  mcpFile: '.cursor/mcp.json',
  addServer: inJson('mcpServers', stdio),
};
