import type { FieldErrors } from '../model/closing-gate';
import type { Outcome } from '../model/outcome';
import { locateHandle } from '../system/handles';
import { fileOnlyIn } from './worker-files';

const MUST_EXIST = [
  'artifact_handle',
  'primary_source_handles',
  'secondary_source_handles',
  'prototype_evidence_handles',
  'implementation_handles',
];
const DURABLE = 'durable_context_handles';

export function handlesIn(outcome: Outcome, field: string): string[] {
  const value = (outcome as Record<string, unknown>)[field] as string | string[] | undefined;
  return [value ?? []].flat().filter((handle) => handle.trim() !== '');
}

/**
 * Each handle that is a path or a git ref must exist, and durable context must be in the canonical checkout.
 * A proposal may still have its durable context in the worker's worktree.
 */
export async function checkArtifacts(
  outcome: Outcome,
  roots: readonly string[],
  worktree: string | undefined,
  isProposal: boolean,
): Promise<FieldErrors> {
  const errors: FieldErrors = {};
  const isStranded = async (handle: string) =>
    worktree !== undefined && (await fileOnlyIn({ roots, worktree }, handle)) !== undefined;
  for (const field of [...MUST_EXIST, DURABLE]) {
    for (const handle of handlesIn(outcome, field)) {
      const found = await locateHandle(handle, roots, worktree);
      const isUrl = found.kind === 'external' && /^\S+[:/#]\S+$/.test(handle.trim());
      // A source may be a citation, but a prototype or a durable record is somewhere.
      const needsPlace = field === DURABLE || (field === 'artifact_handle' && outcome.kind === 'prototype');
      if (found.kind === 'missing' || (found.kind === 'external' && needsPlace && !isUrl)) {
        errors[field] ??= `“${handle}” is not a file or git ref that exists.`;
      } else if (
        field === DURABLE &&
        !isProposal &&
        !isUrl &&
        !(found.kind === 'file' && found.canonical && !(await isStranded(handle)))
      ) {
        errors[field] ??= `“${handle}” is durable context, so it must be brought into the checkout first.`;
      }
    }
  }
  return errors;
}
