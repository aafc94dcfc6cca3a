/** Enough to have all the code compiled, so that the first figure does not leave it out. */
const WARM_UP_SAVES = 20;

/** The live heap before and after `count` saves. `save` gives a ticket a new title, and waits until that is shown. */
exports.heapAroundSaves = async (count, save, liveHeap) => {
  for (let at = 0; at < WARM_UP_SAVES; at++) await save(`Warm-up ${at}`);
  const before = await liveHeap();
  for (let at = 0; at < count; at++) await save(`Saved ${at}`);
  return { before, after: await liveHeap() };
};
