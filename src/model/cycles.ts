/**
 * The groups of nodes that can reach themselves (Tarjan's algorithm).
 * It keeps its own stack, since a chain of blockers can be deeper than the call stack.
 */
export function findCycles<T>(nodes: readonly T[], edgesOf: (node: T) => readonly T[]): T[][] {
  interface Visit {
    node: T;
    edges: readonly T[];
    next: number;
    order: number;
    low: number;
    open: boolean;
  }
  const visits = new Map<T, Visit>();
  const path: Visit[] = [];
  const pending: Visit[] = [];
  const cycles: T[][] = [];
  const enter = (node: T) => {
    const visit = { node, edges: edgesOf(node), next: 0, order: visits.size, low: visits.size, open: true };
    visits.set(node, visit);
    path.push(visit);
    pending.push(visit);
  };

  for (const root of nodes) {
    if (!visits.has(root)) enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const target = visit.edges[visit.next++];
      if (target !== undefined) {
        const seen = visits.get(target);
        if (!seen) enter(target);
        else if (seen.open) visit.low = Math.min(visit.low, seen.order);
        continue;
      }
      path.pop();
      const parent = path.at(-1);
      if (parent) parent.low = Math.min(parent.low, visit.low);
      if (visit.low !== visit.order) continue;
      const group = pending.splice(pending.lastIndexOf(visit));
      for (const member of group) member.open = false;
      if (group.length > 1 || visit.edges.includes(visit.node)) cycles.push(group.map((member) => member.node));
    }
  }
  return cycles;
}
