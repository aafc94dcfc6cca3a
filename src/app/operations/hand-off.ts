import { ROUTE_COMMENT } from '../../format/read/handoff-text';
import { toYaml } from '../../format/packets/packets';
import { assess } from '../../model/assessment';
import { routeDigest } from '../../model/digest';
import type { HandoffOutcome } from '../../model/effort';
import { Blocked } from '../../model/errors';
import { checkExitGate } from '../../model/exit-gate';
import { buildHandoffPacket } from '../../model/handoff-packet';
import { orReconcileRequired, type Completion } from '../completion';
import { refusedIf, type Operation } from '../operation';
import { settle } from '../settle';
import { timestamp } from '../timestamp';

const withoutTime = (packet: string | undefined) => packet?.replace(/^timestamp: .*$/m, '').trim();

/** Persists the packet, and starts nothing. Only BLOCKED can be handed off while the exit gate is shut. */
export const handOff: Operation<{ outcome: HandoffOutcome }, Completion & { packet: string; handle: string }> = {
  needsMap: true,
  check(route, _, { outcome }) {
    const unmet = Object.values(checkExitGate(route)).filter(({ met }) => !met);
    if (outcome === 'BLOCKED')
      return refusedIf(unmet.length === 0 && 'Every exit condition holds, so the route is not blocked.');
    return refusedIf(
      outcome && unmet.length > 0 && `The exit gate is shut. ${unmet.map(({ reason }) => reason).join(' ')}`,
    );
  },

  async run({ tracker, writer, route: { effort } }, { outcome }) {
    const assessment = assess(effort, Date.now());
    const packet = `${ROUTE_COMMENT}${routeDigest(effort)}\n${toYaml(buildHandoffPacket(assessment, outcome, tracker.mapHandle, timestamp()))}`;
    if (withoutTime(effort.handoff?.text) !== withoutTime(packet)) await writer.saveHandoff(packet);
    const { handoff } = await writer.read();
    if (!handoff || withoutTime(handoff.text) !== withoutTime(packet))
      throw new Blocked('The handoff packet does not read back as it was written.');
    const completion = await orReconcileRequired(writer, `The ${outcome} packet is saved`, async () => {
      await settle(writer, [], false);
      return { outcome };
    });
    return { ...completion, packet: handoff.text, handle: handoff.handle };
  },
};
