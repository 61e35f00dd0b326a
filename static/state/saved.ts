// What a link, and My worlds, hold of the playground.
import { isGrid } from "../api/request";
import type { Episode, Moment, Preset, Problem, Run, World } from "../api/types";
import { checkFinding, type Finding } from "../components/finding/finding";
import { ARROWS, DEFAULT_VIEW, LAYERS, type View, viewFor } from "../components/grid/scene";
import { ALL_ACTIONS } from "../gridworld/actions";
import { gridworldOf } from "../gridworld/gridworld";
import { type Catalogue, type GivenRun, segmentOf } from "../session/catalogue";
import { formatCount } from "../ui/format";
import { Stored } from "../ui/storage";
import type { Interruption } from "./edits";
import { Library, type Work } from "./library";
import { moveIn } from "./version1";
import { type NamedDocument, same } from "./workspace";

export interface Saved {
  title: string;
  run: Required<Run>;
  view: View;
  at?: Moment;
  /** The chosen cell. */
  state?: number | null;
  curve?: string;
  /** In the link of a report on the user's own code. */
  finding?: Finding;
}

/** Scripts and imports may go beyond what the editor draws; past this, the page would stall. */
const MOST_CELLS = 2 ** 22;

const isPair = (pair: unknown) =>
  pair == null || (Array.isArray(pair) && pair.length === 2 && pair.every(Number.isInteger));

/** Only what drawing it relies on. Whether it is a valid world is the server's to say. */
function checkDrawable(world: Problem): void {
  if (!isGrid(world)) {
    if (["preset", "transitions", "P"].some((field) => field in world)) return;
    throw new Error("Its world has no map, preset or transitions.");
  }
  const widest = Array.isArray(world.map) ? world.map.reduce((width, row) => Math.max(width, row.length), 0) : 0;
  if (!(widest > 0)) throw new Error("Its map must be a list of rows.");
  if (world.map.length * widest > MOST_CELLS) throw new Error(`Its map has over ${formatCount(MOST_CELLS)} cells.`);
  const { actions, tiles } = gridworldOf(world).world;
  for (const [name, { jump, wind }] of Object.entries(tiles)) {
    if (!isPair(jump) || !isPair(wind)) throw new Error(`The jump or wind of “${name}” must be two whole numbers.`);
  }
  for (const action of actions) if (!ALL_ACTIONS.includes(action)) throw new Error(`A grid has no action “${action}”.`);
}

/** Makes a run from outside safe to show, with every default written out, or throws. */
export function checkRun(given: GivenRun, catalogue: Catalogue): Required<Run> {
  if (!(given.world ?? given.mdp)) throw new Error("It has no world.");
  const run = catalogue.complete(given);
  for (const { world } of [run, ...run.edits]) if (world) checkDrawable(world);
  if (!run.edits.every((edit) => Number.isInteger(edit.at?.count))) throw new Error("A mid-run edit has no moment.");
  if (!run.drive.every(({ step }) => step >= 0)) throw new Error("A driven step has no number.");
  if (!run.experience.every((steps) => steps.every(Array.isArray))) throw new Error("A given step is not a list.");
  return run;
}

/** Makes content from outside safe to show, or throws. */
export function checkSaved({ title, run: given, view, at, state, curve, finding }: Saved, catalogue: Catalogue): Saved {
  const known = Object.hasOwn(LAYERS, view?.layer) && Object.hasOwn(ARROWS, view?.arrows);
  return {
    title: String(
      title ?? catalogue.presets.find(({ name }) => name === (given as GivenRun).world)?.title ?? "Shared world",
    ),
    run: checkRun(given, catalogue),
    view: known ? { ...DEFAULT_VIEW, ...view } : DEFAULT_VIEW,
    at,
    state: Number.isInteger(state) && Number(state) >= 0 ? state : null,
    curve: typeof curve === "string" ? curve : undefined,
    finding: finding && checkFinding(finding),
  };
}

/** What the playground's history and library hold: a whole run, and what an edit of it has set aside. */
export interface Draft {
  run: Required<Run>;
  /** The setup before the grid was resized, so that growing it again brings back what was cut off. */
  uncropped?: Setup;
  /** A painted policy, while the algorithm takes none. */
  painted?: unknown;
  /** The parameters that were set by hand, which go to the next algorithm that has them. */
  tuned?: Record<string, unknown>;
  /** Given episodes and a starting table, while the algorithm cannot take them. */
  unused?: Partial<Given>;
  /** The words that those were typed in. */
  typed?: { episodes?: Typed; table?: Typed };
}

export interface Given {
  experience: Episode[];
  table: unknown[] | undefined;
}

export interface Typed {
  text: string;
  /** Whether it could not be read, so that the run has not taken it. */
  faulty: boolean;
}

export type Setup = Pick<Run, "world" | "algorithm">;

export interface ViewState extends Pick<Saved, "view" | "at" | "state" | "curve" | "finding"> {
  driving?: boolean;
  /** Kept while the offer to go on from it stands. */
  interrupted?: Interruption;
}

export function documentOf({ title, run, ...viewState }: Saved): NamedDocument<Draft, ViewState> {
  return { name: title, design: { run }, view: viewState };
}

/** The world and algorithm with all of a run's mid-run edits made. */
export const latestOf = (run: Required<Run>) => segmentOf(run, run.edits.length);

/** One of the user's worlds, as a picker offers it. */
export function presetOf({ id, name, design }: Work<Draft, ViewState>): Preset {
  return {
    name: id ?? name,
    title: name,
    summary: "From My worlds",
    source: "",
    ...latestOf(design.run),
    experience: design.run.experience,
  };
}

/** My worlds, with whatever version 1 stored moved in. */
export function openWorlds(catalogue: Catalogue): Library<Draft, ViewState> {
  const check = (saved: Saved) => checkSaved(saved, catalogue);
  const library = new Library<Draft, ViewState>("world", ({ design, view }) => {
    const { title: _, run, ...viewState } = check({ ...view, title: "", run: design.run });
    return { design: { ...design, run }, view: { ...view, ...viewState } };
  });
  moveIn(library, () => {
    const open = new Stored<Saved>("drawing", 1).read(check);
    const algorithm = { name: open?.run.algorithm.name ?? "value_iteration" };
    const drawn = new Stored<World>("drawn", 1).read(
      (world) => check({ run: { world, algorithm } } as Saved).run.world as World,
    );
    const apart = drawn && !same(drawn, open && latestOf(open.run).world);
    const view = viewFor(catalogue.entry(algorithm.name));
    return {
      open: open && documentOf(open),
      own: apart
        ? documentOf({ title: "My last drawing", run: catalogue.complete({ world: drawn, algorithm }), view })
        : null,
    };
  });
  return library;
}
