import { batch, computed, effect, signal } from "@preact/signals";
import type { Action, Algorithm, Entry, Moment, Preset, Run, Snapshot, World } from "../api/types";
import { DEFAULT_VIEW, layersOf, type Scene, sceneOf, tablesFor, type View, viewFor } from "../grid/scene";
import { alternates, type Catalogue, stageOf } from "../run/catalogue";
import { Player, speedFor } from "../run/player";
import { Session } from "../run/session";
import { fitPolicy } from "../world/editing";
import { terrainOf } from "../world/terrain";
import { History } from "./history";
import type { Saved } from "./saved";

type Draft = Pick<Saved, "title" | "run">;
type Setup = Pick<Run, "world" | "algorithm">;

const EDITED = " (edited)";

/** An algorithm with nothing to step through is solved afresh on every change. */
const isLive = (entry: Entry) => entry.units.length <= 1;

/** Whether what was learned under one setup still has a place under the other. */
function compatible(one: Setup, other: Setup): boolean {
  const shape = ({ world, algorithm }: Setup) => {
    const {
      rows,
      columns,
      world: { actions },
    } = terrainOf(world);
    return [rows, columns, actions, algorithm.name].join();
  };
  return shape(one) === shape(other);
}

/** The playground's state: the run being described, the session that plays it, and what is on view. */
export class Lab {
  readonly session = new Session();
  readonly player = new Player(this.session);
  readonly history: History<Draft>;
  readonly view = signal<View>(DEFAULT_VIEW);
  readonly curve = signal<string | undefined>(undefined);
  readonly driving = signal(false);
  /** Whether the cells on screen are large enough for arrows. */
  readonly detailed = signal(true);
  /** The world last drawn on. It stays on offer, so a look at a preset or a link cannot lose it. */
  readonly drawn = signal<World | null>(null);
  /** Cells lit by pointing at a term of an explanation. */
  readonly lit = signal<number[]>([]);
  /** A fault that is not the server's refusal of the run. */
  readonly problem = signal<string | null>(null);
  /** Told after each change that the user makes to the run. */
  onChange = () => {};

  private readonly cell = signal<number | null>(null);
  /** The run and moment that an edit interrupted. */
  private readonly interrupted = signal<{ run: Required<Run>; snapshot: Snapshot } | null>(null);
  private algorithmWasPicked = false;

  /** The whole description, with every default filled in. */
  readonly run = computed(() => this.history.present.value.run);
  readonly title = computed(() => this.history.present.value.title);
  /** The snapshot, unless it still belongs to the run before. */
  readonly snapshot = computed(() => (this.session.run.value === this.run.value ? this.session.snapshot.value : null));
  private readonly stage = computed(() => this.snapshot.value?.stage ?? this.run.value.edits.length);
  /** The world and algorithm in force at the moment on show. */
  readonly setup = computed(() => stageOf(this.run.value, this.stage.value));
  readonly terrain = computed(() => terrainOf(this.setup.value.world));
  readonly entry = computed(() => this.catalogue.entry(this.run.value.algorithm.name));
  readonly live = computed(() => isLive(this.entry.value));
  readonly chosen = computed(() => {
    const cell = this.cell.value;
    return cell !== null && cell < this.terrain.value.ground.length ? cell : null;
  });
  readonly scene = computed<Scene>(() => ({
    ...sceneOf(this.setup.value.world, this.session.snapshot.value, this.view.value, this.session.range.value),
    marks: this.lit.value.map((state) => ({ state, tone: "lit" })),
  }));
  /** The moment that the run could go on from, under the edits just made. */
  readonly offer = computed(() => {
    const before = this.interrupted.value;
    return before && compatible(before.run, this.setup.value) ? before.snapshot : null;
  });

  constructor(
    readonly catalogue: Catalogue,
    first: Saved,
  ) {
    this.history = new History<Draft>({ title: first.title, run: first.run });
    effect(() => {
      // On a large grid, working out arrows that are too small to draw would be a third of each frame.
      const unseen = this.player.playing.value && !this.detailed.value;
      this.session.include(tablesFor(unseen ? { ...this.view.value, arrows: "none" } : this.view.value));
    });
    effect(() => {
      if (this.snapshot.value?.clock.update) this.interrupted.value = null;
    });
    this.show(first);
  }

  /** The present moment, as links and requests name it. */
  get moment(): Moment {
    return { unit: "update", count: this.snapshot.value?.clock.update ?? 0 };
  }

  get saved(): Saved {
    return { ...this.history.present.value, view: this.view.value, curve: this.curve.value };
  }

  choose = (state: number | null): void => {
    this.cell.value = state;
  };

  /** Shows what a link holds. Undo brings back what was there. */
  restore(saved: Saved): void {
    batch(() => {
      this.history.set({ title: saved.title, run: saved.run });
      this.show(saved);
    });
  }

  /** Replaces the whole run, as an import does. Undo brings back what was there. */
  open(run: Run, title: string): void {
    const complete = this.catalogue.complete({ ...run, algorithm: fitPolicy(run.algorithm, run.world) });
    batch(() => {
      this.restore({ title, run: complete, view: viewFor(this.catalogue.entry(run.algorithm.name)) });
      this.onChange();
    });
  }

  /** Opens a preset with the algorithm it suggests, unless the user has picked one that suits it. */
  pickPreset({ name, title, world, algorithm }: Preset): void {
    const entry = this.entry.value;
    const keep = this.algorithmWasPicked && entry.suits.includes(name) && entry.name !== algorithm.name;
    this.open({ world, algorithm: keep ? { name: entry.name } : algorithm }, title);
  }

  /** Starts another algorithm on the same world. A painted policy goes with it. */
  pickAlgorithm(entry: Entry): void {
    const { world, algorithm } = this.setup.value;
    const state = this.chosen.value;
    const painted = Array.isArray(algorithm.policy) && entry.parameters.properties?.policy;
    const next: Algorithm = { name: entry.name, ...(painted ? { policy: algorithm.policy } : {}) };
    this.algorithmWasPicked = true;
    batch(() => {
      this.open({ world, algorithm: next, seed: this.run.value.seed }, this.title.value);
      this.choose(state);
      if (painted) this.changeView({ arrows: "following" });
    });
  }

  changeView(change: Partial<View>): void {
    this.view.value = { ...this.view.value, ...change };
  }

  editWorld(world: World, group?: string | object): void {
    const { world: before, algorithm } = this.setup.value;
    if (world === before) return;
    if (world.map !== before.map || world.map.join() === this.drawn.value?.map.join()) this.drawn.value = world;
    this.edit({ world, algorithm: fitPolicy(algorithm, world) }, group);
  }

  editAlgorithm(algorithm: Algorithm, group?: string | object): void {
    this.edit({ world: this.setup.value.world, algorithm }, group);
  }

  setSeed(seed: number): void {
    this.interrupted.value = null;
    this.commit({ ...this.run.value, seed }, "seed");
  }

  /** Takes up the offer: the changes just made become an edit of the interrupted run. */
  carryOn(): void {
    const before = this.interrupted.value;
    if (!before) return;
    const { clock, stage, status } = before.snapshot;
    const { world, algorithm } = this.setup.value;
    // A finished run needs more episodes to go on with.
    const spent = status !== "running" && Number(algorithm.episodes) <= clock.iteration;
    const edit = {
      at: { unit: "update", count: clock.update } as const,
      world,
      algorithm: spent ? { ...algorithm, episodes: 2 * clock.iteration } : algorithm,
    };
    const drive = before.run.drive.filter(({ step }) => step < clock.step);
    this.interrupted.value = null;
    this.commit({ ...before.run, edits: [...before.run.edits.slice(0, stage), edit], drive });
  }

  declineOffer(): void {
    this.interrupted.value = null;
  }

  /** Makes the run a plain one again: its present world and parameters, with no edits or driven steps. */
  forgetInterventions(): void {
    this.commit({ ...this.run.value, ...this.setup.value, edits: [], drive: [] });
  }

  toggleDriving(): void {
    this.player.pause();
    this.driving.value = this.entry.value.drivable && !this.driving.value;
    if (this.driving.value) this.player.unit.value = this.entry.value.units.includes("step") ? "step" : "update";
  }

  /** Takes one step with this action. It joins the description, in place of any later driven steps. */
  drive(action: Action): void {
    const run = this.run.value;
    // With a key press still on its way to the server, this one follows it.
    const step = this.snapshot.value?.clock.step ?? (run.drive.at(-1)?.step ?? -1) + 1;
    if (this.snapshot.value?.status === "stopped") {
      this.problem.value = "The run is over. Rewind it, or give it more episodes, to drive on.";
      return;
    }
    if (!this.terrain.value.world.actions.includes(action)) return;
    const drive = [...run.drive.filter((driven) => driven.step < step), { step, action }];
    this.player.lastUnit.value = "step";
    this.commit({ ...run, drive }, "drive", { unit: "step", count: step + 1 });
  }

  travel(direction: "past" | "future"): void {
    batch(() => {
      const { name } = this.entry.value;
      if (!this.history.travel(direction)) return;
      this.interrupted.value = null;
      if (name !== this.entry.value.name) this.adapt(viewFor(this.entry.value));
      this.load();
      this.onChange();
    });
  }

  /** Starts again under the new setup, or, standing at a mid-run edit, makes the change part of that edit. */
  private edit(setup: Setup, group?: string | object): void {
    const run = this.run.value;
    const snapshot = this.snapshot.value;
    const last = run.edits.at(-1);
    const { title } = this.history.present.value;
    const renamed = setup.world === this.setup.value.world || title.endsWith(EDITED) ? title : title + EDITED;
    const preset = this.catalogue.presets.some((candidate) => candidate.title === title);
    const amending = last && compatible(run, setup) && (!snapshot || snapshot.clock.update === last.at.count);
    const next = amending
      ? { ...run, edits: [...run.edits.slice(0, -1), { at: last.at, ...setup }] }
      : { ...run, ...setup, edits: [], drive: [] };
    batch(() => {
      this.commit(next, group, undefined, preset ? renamed : title);
      if (!amending && snapshot?.clock.update && !this.live.value) this.interrupted.value = { run, snapshot };
    });
  }

  private commit(run: Required<Run>, group?: string | object, at?: Moment, title = this.title.value): void {
    batch(() => {
      this.history.set({ title, run }, group);
      this.load(at);
      this.onChange();
    });
  }

  private show({ view, at, state = null, curve }: Saved): void {
    this.interrupted.value = null;
    this.cell.value = state;
    this.curve.value = curve;
    this.adapt(view);
    this.load(at);
  }

  /** Sets the controls to suit the algorithm and the size of the world. */
  private adapt(view: View): void {
    const entry = this.entry.value;
    this.view.value = layersOf(entry).includes(view.layer) ? view : { ...view, layer: "values" };
    this.driving.value = false;
    this.player.unit.value = alternates(entry) ? "phase" : "iteration";
    this.player.lastUnit.value = this.player.unit.value;
    this.player.speed.value = speedFor(entry, this.terrain.value.ground.length);
  }

  /** With no moment given, it opens where the drawing is the newest: at the last edit, if there is one. */
  private load(at?: Moment): void {
    const run = this.run.value;
    this.player.pause();
    this.problem.value = null;
    void this.session.load(run, this.live.value ? { unit: "iteration", count: 1 } : (at ?? run.edits.at(-1)?.at));
  }
}
