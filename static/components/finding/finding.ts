// What the debugging of a user's code found, as a report's link holds it.
import { extentOf, roundRange } from "../../session/range";
import type { Space } from "../../space/space";
import { LAYERS, type Scene } from "../grid/scene";

type Table = (number | null)[] | (number | null)[][];

export interface Finding {
  message: string;
  /** The first wrong number, worked out both ways. Their working is known once the mistake is named. */
  arithmetic: {
    entry: string;
    right: number | null;
    yours: number | null;
    right_working: string;
    your_working: string | null;
  } | null;
  /** The user's values after the wrong update, by state or by state and action, and the right ones. */
  table: Table | null;
  right_table?: Table | null;
  state: number | null;
  /** Of a learner's program, the one that the update came from. */
  episode?: number | null;
}

export const SIDES = { table: "Your table", right_table: "The right table" };
export type Side = keyof typeof SIDES;

/** Makes a link's finding safe to show. */
export function checkFinding({ message, arithmetic: sums, table, state, episode }: Finding): Finding {
  const arithmetic = sums && {
    entry: String(sums.entry),
    right: Number(sums.right ?? NaN),
    yours: Number(sums.yours ?? NaN),
    right_working: String(sums.right_working),
    your_working: sums.your_working && String(sums.your_working),
  };
  return {
    message: String(message),
    arithmetic,
    table: Array.isArray(table) ? table : null,
    state: state === null ? null : Number(state),
    episode: Number.isInteger(episode) && Number(episode) > 0 ? episode : null,
  };
}

/** A table that no session holds, with `columns` numbers for each state. Action values get their greedy arrows. */
export function tableScene(space: Space, table: Float64Array, columns: number, wedges = false): Scene {
  const rows = Array.from({ length: space.size }, (_, state) => table.subarray(state * columns, (state + 1) * columns));
  // A terminal shows a number only if the table has given it one.
  const extents = rows.map((row, state) => (space.terminal.has(state) && !row.some(Boolean) ? null : extentOf(row)));
  const field = Float64Array.from(extents, (extent) => extent?.[1] ?? NaN);
  const scene = { space, title: LAYERS.values, field, range: roundRange(extentOf(wedges ? table : field)) };
  if (columns === 1) return scene;
  const arrows = Uint8Array.from(table, (value, entry) => {
    const [low, high] = extents[Math.floor(entry / columns)] ?? [];
    return Number(low !== high && value === high);
  });
  const q = table.map((value, entry) => (space.terminal.has(Math.floor(entry / columns)) ? NaN : value));
  return { ...scene, arrows, ...(wedges && { q, title: LAYERS.q }) };
}

/** One of a finding's tables, with the wrong state outlined. Null if it is not of this space. */
export function findingScene(
  space: Space,
  table: Table | null | undefined,
  state: number | null,
  wedges = true,
): Scene | null {
  const columns = Array.isArray(table?.[0]) ? space.actions.length : 1;
  const flat = Float64Array.from(table?.flat() ?? [], (number) => Number(number ?? NaN));
  if (flat.length === 0 || flat.length !== space.size * columns) return null;
  return { ...tableScene(space, flat, columns, wedges), marks: state === null ? [] : [{ state, tone: "wrong" }] };
}
