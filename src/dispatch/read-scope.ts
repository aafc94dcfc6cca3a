/** The reading that a tick works from. */
import { quoteTitles } from '../model/words';
import { applyWaitingReports } from './report';
import { describeRewind, lostOutcome, rememberOutcomes } from './rewinds';
import { locateTickets, type LocatedTicket } from './source';
import type { SeenOutcome } from './stores';
import { Halted, type TickContext } from './tick-context';

interface Rewound {
  located: LocatedTicket;
  lost: SeenOutcome;
}

export async function readAndApplyReports(tick: TickContext, isDryRun: boolean) {
  const { dispatcher, source, ledger, config } = tick;
  const read = async () => {
    const seen = (await dispatcher.outcomes.read()).tickets;
    const reading = await source.read(ledger.all.filter((binding) => binding.checkout === config.checkout));
    const tickets = locateTickets(reading.maps);
    const all = [...tickets.values()].flat();
    if (!isDryRun) await rememberOutcomes(dispatcher, all, seen);
    const rewound = all.flatMap((located): Rewound[] => {
      const lost = lostOutcome(located, seen);
      return lost ? [{ located, lost }] : [];
    });
    return { reading, tickets, rewound };
  };
  const first = await read();
  if (isDryRun || first.rewound.length > 0) return first;
  const unread = first.reading.unread.map(({ map }) => map);
  return (await applyWaitingReports(tick, first.tickets, unread)) ? read() : first;
}

/** Anything written to the map now could keep git from bringing back what it took. */
export async function haltForRewinds(tick: TickContext, rewound: Rewound[], isDryRun: boolean): Promise<never> {
  for (const { located, lost } of rewound) {
    const diagnostic = describeRewind(lost);
    tick.wait(located, { code: 'rewound', message: diagnostic });
    const binding = isDryRun ? undefined : tick.ledger.get(located.key);
    if (binding) await tick.ledger.save(binding, { need: 'rewound' });
  }
  const titles = quoteTitles(rewound.map(({ located }) => located.ticket));
  throw new Halted(`Git has taken back ${titles}, so nothing is started or written until that is settled.`);
}
