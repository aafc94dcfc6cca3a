/** What an agent drafts after a map. `name` stands where a ticket's handle would, and is also the MCP prompt's. */
export const STAGES = {
  spec: { name: 'write-spec', title: 'Write Spec', command: 'propose-spec', skill: 'to-spec' },
  tickets: { name: 'cut-into-tickets', title: 'Cut into Tickets', command: 'propose-tickets', skill: 'to-tickets' },
} as const;
export type Stage = keyof typeof STAGES;
export const STAGE_KEYS = ['spec', 'tickets'] as const;

export function stageNamed(name: string | undefined): Stage | undefined {
  return STAGE_KEYS.find((stage) => STAGES[stage].name === name);
}
