/**
 * All that the tests know about each real agent. `setUp` points it at the scripted model, and returns the environment
 * that keeps it off the network. `calls` are its tools, as `[name, arguments]`.
 */
import { join } from 'node:path';
import { writeFileWithFolders } from '../../../scripts/lib/scratch.mjs';

const writeJson = (path, value) => writeFileWithFolders(path, JSON.stringify(value));

function setUpOpencode(home, origin) {
  const options = { baseURL: `${origin}/v1`, apiKey: 'dummy' };
  writeJson(join(home, '.config', 'opencode', 'opencode.json'), {
    model: 'loopback/scripted',
    enabled_providers: ['loopback'],
    provider: { loopback: { npm: '@ai-sdk/openai-compatible', options, models: { scripted: {}, other: {} } } },
    autoupdate: false,
    share: 'disabled',
    experimental: { openTelemetry: false },
  });
  const switches = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'SHARE'];
  return {
    ...Object.fromEntries(switches.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    // It would install its plugin package in the background.
    npm_config_offline: 'true',
  };
}

export const DIALECTS = {
  'opencode-1': {
    setUp: setUpOpencode,
    calls: {
      wayfinder: (tool, input) => [`wayfinder_${tool}`, input],
      read: (filePath) => ['read', { filePath }],
      write: (filePath, content) => ['write', { filePath, content }],
      shell: (command) => ['bash', { command, description: 'Runs a command' }],
      delegate: (prompt) => ['task', { prompt, description: 'Part of the work', subagent_type: 'general' }],
    },
  },
  'opencode-2': {
    setUp: setUpOpencode,
    hasService: true,
    calls: {
      // It offers a server's tools only to scripts.
      wayfinder: (tool, input) => [
        'execute',
        { code: `return await tools.wayfinder.${tool}(${JSON.stringify(input)})` },
      ],
      read: (path) => ['read', { path }],
      write: (path, content) => ['write', { path, content }],
      shell: (command) => ['shell', { command }],
      delegate: (prompt) => ['subagent', { prompt, description: 'Part of the work', agent: 'general' }],
    },
  },
  claude: {
    setUp: (_, origin) => ({
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    }),
    calls: {
      wayfinder: (tool, input) => [`mcp__wayfinder__${tool}`, input],
      write: (path, content) => ['Write', { file_path: path, content }],
      shell: (command) => ['Bash', { command }],
    },
  },
  codex: {
    setUp(home, origin) {
      const settings = [
        'model = "scripted"\nmodel_provider = "loopback"\ncheck_for_update_on_startup = false',
        `[model_providers.loopback]\nname = "loopback"\nbase_url = "${origin}/v1"\nwire_api = "responses"`,
        '[analytics]\nenabled = false\n[feedback]\nenabled = false\n[features]\nplugins = false\napps = false\n',
      ];
      writeFileWithFolders(join(home, '.codex', 'config.toml'), settings.join('\n'));
      return {};
    },
    calls: {
      wayfinder: (tool, input) => [`mcp__wayfinder.${tool}`, input],
      write: (path, content) => [
        'exec_command',
        { cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\nEND` },
      ],
      shell: (cmd) => ['exec_command', { cmd }],
    },
  },
  gemini: {
    setUp(home, origin) {
      writeJson(join(home, '.gemini', 'settings.json'), {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        model: { name: 'gemini-2.5-flash' },
      });
      return { GOOGLE_GEMINI_BASE_URL: origin, GEMINI_API_KEY: 'dummy' };
    },
    calls: {
      wayfinder: (tool, input) => [`mcp_wayfinder_${tool}`, input],
      write: (path, content) => ['write_file', { file_path: path, content }],
      shell: (command) => ['run_shell_command', { command }],
    },
  },
  copilot: {
    setUp: (_, origin) => ({
      COPILOT_PROVIDER_BASE_URL: `${origin}/v1`,
      COPILOT_MODEL: 'scripted',
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
    }),
    calls: {
      wayfinder: (tool, input) => [`wayfinder-${tool}`, input],
      write: (path, content) => ['create', { path, file_text: content }],
      shell: (command) => ['bash', { command, description: 'Runs a command' }],
    },
  },
};
