const { setImmediate: yieldTurn } = require('node:timers/promises');
const { setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');

/** The bytes of this process's heap that survive collection. */
exports.liveHeap = async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  // What a finalizer lets go of is only freed by the next collection.
  for (let round = 0; round < 3; round++) await yieldTurn(collect());
  return process.memoryUsage().heapUsed;
};
