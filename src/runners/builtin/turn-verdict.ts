import type { Preset } from '../../agents/agent';
import { LIMIT_STATUS, PROVIDER_LIMIT } from '../../agents/limits';
import { shorten } from '../../model/words';
import { withoutSecrets } from '../../system/secrets';
import type { Exit } from './agent-process';

export interface Ending {
  /** `how` is about the process, and `message` and `evidence` are the agent's own. */
  failure?: { how?: string; message: string; evidence?: string; wasKilled?: boolean };
  /** Something was refused, and not by the person. */
  wasRefused: boolean;
}

export interface Verdict {
  state: 'done' | 'failed';
  detail?: string;
  cause?: 'limit' | 'refused' | 'stopped';
}

export const STOPPED = { state: 'failed', cause: 'stopped', detail: 'You stopped its turn.' } as const;

export function failureOfExit(exit: Exit, message: string): Ending['failure'] {
  return { how: exit.fault ?? `It exited with ${exit.code ?? 0}.`, message, wasKilled: exit.fault !== undefined };
}

export function judgeTurn({ title, limit }: Preset, { failure, wasRefused }: Ending): Verdict {
  const { how, message = '', evidence = '', wasKilled } = failure ?? {};
  const said = shorten(withoutSecrets(message), 200);
  const isLimit =
    LIMIT_STATUS.test(evidence) || [message, evidence].some((text) => PROVIDER_LIMIT.test(text) || limit?.test(text));
  if (isLimit && !wasKilled)
    return { state: 'failed', cause: 'limit', detail: `A usage limit stopped ${title}. ${said}` };
  if (wasRefused && !wasKilled) {
    return {
      state: 'failed',
      cause: 'refused',
      detail:
        'It was refused a permission. Allow more in Set Up Dispatch and use Retry Turn, or answer it in Open Session.',
    };
  }
  if (!failure) return { state: 'done' };
  return { state: 'failed', detail: ['Its turn failed.', how, said].filter(Boolean).join(' ') };
}
