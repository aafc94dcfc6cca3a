/** All that these tests know about opencode. */
import { join } from 'node:path';
import { writeFileWithFolders } from '../../scripts/lib/scratch.mjs';

export const AGENT = 'opencode';

const isFirst = (version) => version.startsWith('1.');

/** Only from version 2 is there a background service. */
export const serviceCommand = (version, verb) => (isFirst(version) ? undefined : ['service', verb]);

export const callsOf = (version) => (isFirst(version) ? FIRST_CALLS : SECOND_CALLS);

const FIRST_CALLS = {
  resolve: (result) => ['wayfinder_resolve', { result: JSON.stringify(result) }],
  read: (filePath) => ['read', { filePath }],
  write: (filePath, content) => ['write', { filePath, content }],
  shell: (command) => ['bash', { command, description: 'Runs a command' }],
  delegate: (prompt) => ['task', { prompt, description: 'Part of the work', subagent_type: 'general' }],
};

const SECOND_CALLS = {
  // It offers a server's tools only to scripts.
  resolve: (result) => [
    'execute',
    { code: `return await tools.wayfinder.resolve(${JSON.stringify({ result: JSON.stringify(result) })})` },
  ],
  read: (path) => ['read', { path }],
  write: (path, content) => ['write', { path, content }],
  shell: (command) => ['shell', { command }],
  delegate: (prompt) => ['subagent', { prompt, description: 'Part of the work', agent: 'general' }],
};

const lenient = { permission: { edit: 'allow', bash: 'allow' } };

/** Settings that allow everything, which the user's answer in set-up must outrank. */
export const LENIENT_REPOSITORY = {
  'opencode.json': JSON.stringify({ ...lenient, agent: { build: lenient, general: lenient } }),
};

/** Points the agent at the scripted model, and returns the environment that keeps it off the network. */
export function setUpAgent(home, baseURL) {
  const config = {
    model: 'loopback/scripted',
    enabled_providers: ['loopback'],
    provider: {
      loopback: { npm: '@ai-sdk/openai-compatible', options: { baseURL, apiKey: 'dummy' }, models: { scripted: {} } },
    },
    autoupdate: false,
    share: 'disabled',
    experimental: { openTelemetry: false },
  };
  writeFileWithFolders(join(home, '.config', 'opencode', 'opencode.json'), JSON.stringify(config));
  const switches = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'SHARE'];
  return {
    ...Object.fromEntries(switches.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    // It would install its plugin package in the background.
    npm_config_offline: 'true',
  };
}
