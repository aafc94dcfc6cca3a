export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Each input's times. The inputs take turns, so that a busy spell on the machine slows them all alike. */
export function timesInTurn(inputs, rounds, time) {
  const byRound = Array.from({ length: rounds }, () => inputs.map((input) => time(input)));
  return inputs.map((_, at) => byRound.map((round) => round[at]));
}

/** A row of the benchmark's table, judged by the median of its rounds. With no `mostMs` it is only reported. */
export function timeRow(work, times, mostMs) {
  const [least, middle, most] = [Math.min(...times), median(times), Math.max(...times)].map(Math.round);
  const measured = `${middle} ms (${least} to ${most})`;
  if (mostMs === undefined) return { work, measured, target: 'none', ok: true };
  return { work, measured, target: `${mostMs} ms`, ok: median(times) <= mostMs };
}
