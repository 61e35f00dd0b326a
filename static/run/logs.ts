import { LOGS, type Log, type Snapshot } from "../api/types";

/** The per-iteration logs of a run. They outlast a rewind, so a curve still shows what lies ahead. */
export class Logs {
  readonly columns: Partial<Record<Log, number[]>> = {};
  /** The furthest iteration seen. */
  reached = 0;
  /** The iteration at which the run ends, once it has been seen to. */
  end: number | null = null;

  record({ tables, log_from, clock, status }: Snapshot): void {
    this.reached = Math.max(this.reached, clock.iteration);
    if (status !== "running") this.end = clock.iteration;
    for (const name of LOGS) {
      const entries = tables[name];
      if (!entries) continue;
      this.columns[name] ??= [];
      const column = this.columns[name];
      for (let index = 0; index < entries.length; index++) column[log_from + index] = entries[index];
    }
  }
}

/** A log as at most `points` points: the mean of each stretch of iterations, placed at the stretch's end. */
export function thin(column: number[], points = 400): { x: number[]; y: number[]; stretch: number } {
  const stretch = Math.max(1, Math.ceil(column.length / points));
  const x = [];
  const y = [];
  for (let first = 0; first < column.length; first += stretch) {
    const last = Math.min(first + stretch, column.length);
    let sum = 0;
    for (let index = first; index < last; index++) sum += column[index];
    x.push(last);
    y.push(sum / (last - first));
  }
  return { x, y, stretch };
}
