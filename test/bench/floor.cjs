// The least that a Node process can do to find the frontier: synchronous reads, two patterns and no validation.
const { readdirSync, readFileSync } = require('node:fs');

const folder = `${process.argv[2]}/tickets`;
const tickets = new Map(
  readdirSync(folder).map((name) => {
    const text = readFileSync(`${folder}/${name}`, 'utf8');
    const status = /^Status: (.*)$/m.exec(text)[1];
    const blockers = /^Blocked by: (.*)$/m.exec(text)[1].match(/T-\d+/g) ?? [];
    return [name.slice(0, -3), { status, blockers }];
  }),
);
const ready = [...tickets].filter(
  ([, { status, blockers }]) => status === 'OPEN' && blockers.every((id) => tickets.get(id).status === 'RESOLVED'),
);
console.log(ready.map(([id]) => id).join('\n'));
