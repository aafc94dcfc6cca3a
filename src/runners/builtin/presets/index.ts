import type { AgentName } from '../../../dispatch/config';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';
import { opencode } from './opencode';
import type { Preset } from './preset';

export { customPreset } from './custom';
export type { Context, Invocation, Preset } from './preset';

export const PRESETS: Record<AgentName, Preset> = { claude, codex, gemini, copilot, opencode };
