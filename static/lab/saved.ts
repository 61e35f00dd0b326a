// What a link, and the browser's storage, hold of the playground.
import type { Moment, Run, World } from "../api/types";
import { ARROWS, DEFAULT_VIEW, LAYERS, type View } from "../grid/scene";
import type { Catalogue } from "../run/catalogue";
import { ALL_ACTIONS } from "../world/actions";
import { terrainOf } from "../world/terrain";

export interface Saved {
  title: string;
  run: Required<Run>;
  view: View;
  at?: Moment;
  /** The chosen cell. */
  state?: number | null;
  curve?: string;
}

/** Scripts and imports may go beyond what the editor draws; past this, the page would stall. */
const MOST_CELLS = 2 ** 22;

const isPair = (pair: unknown) =>
  pair == null || (Array.isArray(pair) && pair.length === 2 && pair.every(Number.isInteger));

/** Only what drawing it relies on. Whether it is a valid world is the server's to say. */
export function drawable(world: World): boolean {
  const widest = world.map.reduce((width, row) => Math.max(width, row.length), 0);
  if (!(widest > 0 && world.map.length * widest <= MOST_CELLS)) return false;
  const { actions, tiles } = terrainOf(world).world;
  const plain = Object.values(tiles).every(({ jump, wind }) => isPair(jump) && isPair(wind));
  return plain && actions.every((action) => ALL_ACTIONS.includes(action));
}

/** Makes content from outside safe to show, or throws. */
export function checkSaved({ title, run: given, view, at, state, curve }: Saved, catalogue: Catalogue): Saved {
  const run = catalogue.complete(given);
  const worlds = [run.world, ...run.edits.flatMap(({ world }) => world ?? [])];
  const timed = run.edits.every((edit) => Number.isInteger(edit.at.count)) && run.drive.every(({ step }) => step >= 0);
  if (!worlds.every(drawable) || !timed) throw new Error("The run is malformed.");
  const known = Object.hasOwn(LAYERS, view?.layer) && Object.hasOwn(ARROWS, view?.arrows);
  return {
    title: String(title ?? "Shared world"),
    run,
    view: known ? { ...DEFAULT_VIEW, ...view } : DEFAULT_VIEW,
    at,
    state: Number.isInteger(state) && Number(state) >= 0 ? state : null,
    curve: typeof curve === "string" ? curve : undefined,
  };
}
