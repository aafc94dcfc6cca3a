import type { Stage } from '../../model/stages';
import { requireDraftable } from '../../app/spec-drafts';
import { DraftStore } from '../../runners/builtin/draft-store';
import { sessionOfDraft } from '../../runners/builtin/drafting';
import type { OnMap } from '../app';
import { hasAgent } from '../dispatch/found-agents';
import { beginDrafting, showDraftPage } from '../panels/spec-panel';

/** Write Spec, or Cut into Tickets. What has begun already is shown, and no second agent starts. */
export function drafting(stage: Stage) {
  return async ({ app, map }: OnMap): Promise<void> => {
    const store = new DraftStore(app.dispatch.stateFolder, map.location, stage);
    const hasDraft = await store.read().then(
      ({ draft }) => draft !== undefined,
      () => true,
    );
    if (!hasDraft && !(await sessionOfDraft(store))) {
      if (hasAgent()) await beginDrafting(app, map, stage);
      else requireDraftable(map.assessment.route, stage);
    }
    showDraftPage(app, map.location, stage);
  };
}
