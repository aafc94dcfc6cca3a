/** What an answer suggests for the rest of the map. None of it is applied until a person keeps it. */
import { z } from 'zod';
import { draftTicketSchema } from './chart-input';
import { Blocked } from './errors';
import { modeOf, type Ticket } from './ticket';
import { titleKey } from './words';

const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);

export const sharpenedFogSchema = z.object({ fog: z.string(), into: z.string() });
export const doubtSchema = z.object({ ticket: z.string(), why: z.string() });

export const followUpsSchema = z.object({
  tickets: list(draftTicketSchema),
  fog: list(z.string()),
  cleared_fog: list(z.string()),
  sharpened_fog: list(sharpenedFogSchema),
  doubts: list(doubtSchema),
});
export type FollowUps = z.infer<typeof followUpsSchema>;

const storedSchema = followUpsSchema.extend({ accepted: z.boolean().optional() }).strict();

/** One line for each follow-up, in the order that `keepOnly` counts them. `titleOf` names a ticket by its handle. */
export function describeFollowUps(
  followUps: FollowUps | undefined,
  titleOf: (handle: string) => string | undefined,
): string[] {
  if (!followUps) return [];
  const named = (name: string) => `“${titleOf(name) ?? name}”`;
  return [
    ...followUps.tickets.map(({ title, question, type, mode, blockers }) => {
      const unattended = modeOf(type, mode) === 'AFK' ? 'unattended ' : '';
      const after = blockers.length > 0 ? `, after ${blockers.map(named).join(' and ')}` : '';
      return `Add the ${unattended}${type.toLowerCase()} ticket “${title}”${after}${question && `: ${question}`}`;
    }),
    ...followUps.fog.map((fog) => `Add the fog “${fog}”`),
    ...followUps.cleared_fog.map((fog) => `Clear the fog “${fog}”`),
    ...followUps.sharpened_fog.map(({ fog, into }) => `Sharpen the fog “${fog}” into “${into}”`),
    ...followUps.doubts.map(({ ticket, why }) => `Call ${named(ticket)} in doubt: ${why}`),
  ];
}

export function countOf(followUps: FollowUps | undefined): number {
  return Object.values(followUps ?? {}).flat().length;
}

/** `kept` counts from zero. A ticket that is kept does not wait for one that is dropped. */
export function keepOnly(followUps: FollowUps | undefined, kept: readonly number[]): FollowUps | undefined {
  if (!followUps) return undefined;
  let at = 0;
  const isKept = () => kept.includes(at++);
  const tickets = followUps.tickets.filter(isKept);
  const dropped = followUps.tickets.filter((draft) => !tickets.includes(draft)).map(({ title }) => titleKey(title));
  const chosen = {
    tickets: tickets.map((draft) => ({
      ...draft,
      blockers: draft.blockers.filter((name) => !dropped.includes(titleKey(name))),
    })),
    fog: followUps.fog.filter(isKept),
    cleared_fog: followUps.cleared_fog.filter(isKept),
    sharpened_fog: followUps.sharpened_fog.filter(isKept),
    doubts: followUps.doubts.filter(isKept),
  };
  return countOf(chosen) > 0 ? chosen : undefined;
}

/** As a ticket holds them. Once they are `accepted`, anyone can finish applying them. */
export function storedForm(followUps: FollowUps | undefined, accepted: boolean): string {
  const filled = Object.entries(followUps ?? {}).filter(([, items]) => (items as unknown[]).length > 0);
  if (filled.length === 0) return '';
  return JSON.stringify({ ...(accepted && { accepted }), ...Object.fromEntries(filled) }, null, 2);
}

export function followUpsOn({ followUps, title }: Pick<Ticket, 'followUps' | 'title'>): FollowUps | undefined {
  if (!followUps) return undefined;
  try {
    return followUpsSchema.parse(storedSchema.parse(JSON.parse(followUps)));
  } catch {
    throw new Blocked(`The follow-ups on “${title}” are damaged. Mend them in its source, or delete them there.`);
  }
}
