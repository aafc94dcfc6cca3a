// Preloaded into one untimed run, since Node cannot ask for a child's peak memory. The figure is in KiB.
const { writeSync } = require('node:fs');

process.on('exit', () => writeSync(2, String(process.resourceUsage().maxRSS)));
