// Loaded before the dispatcher. Answers each message from the parent with the size of the live heap.
const { liveHeap } = require('./live-heap.cjs');

process.on('message', async () => process.send(await liveHeap()));
