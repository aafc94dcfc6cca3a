import type { Agent } from './agent';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';
import { opencode } from './opencode';

/** The agents that Wayfinder can start. */
export const RUNNABLE_AGENTS = [claude, codex, gemini, copilot, opencode];

/** The agents that can be given Wayfinder's tools. */
export const AGENTS: Agent[] = [...RUNNABLE_AGENTS, cursor];
