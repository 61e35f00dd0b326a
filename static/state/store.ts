import { computed, effect, signal, untracked } from "@preact/signals";
import { isGrid } from "../api/request";
import type { AlgorithmInfo, Label, Moment } from "../api/types";
import { layersOf, type Scene, sceneOf, tablesFor, type View } from "../components/grid/scene";
import { alternates, type Catalogue, segmentOf } from "../session/catalogue";
import { GIVEN_SPEED, Player, speedFor } from "../session/player";
import { Session } from "../session/session";
import { spaceOf } from "../space/space";
import { RunEditor } from "./editor";
import { compatible } from "./edits";
import { OpenFinding } from "./finding";
import { givenIn } from "./given";
import { type Draft, latestOf, type Saved, type ViewState } from "./saved";
import type { Workspace } from "./workspace";

/** An algorithm with nothing to step through is solved afresh on every change. */
const isLive = (entry: AlgorithmInfo) => entry.units.length <= 1;

/** The playground's state: the run being described, the session that plays it, and what is on view. */
export class Store {
  readonly session = new Session();
  readonly player = new Player(this.session);
  /** Whether the cells on screen are large enough for arrows. */
  readonly detailed = signal(true);
  /** Cells lit by pointing at a term of an explanation. */
  readonly lit = signal<number[]>([]);
  /** A fault that is not the server's refusal of the run. */
  readonly problem;
  readonly history;
  readonly report: OpenFinding;
  readonly editor: RunEditor;

  readonly interrupted = computed(() => this.workspace.view.value.interrupted);
  private adaptedTo?: string;

  /** The whole description, with every default filled in. */
  readonly run = computed(() => this.workspace.design.value.run);
  readonly title = computed(() => this.workspace.name.value);
  private readonly wantedView = computed(() => this.workspace.view.value.view);
  readonly view = computed<View>(() => {
    const view = this.wantedView.value;
    return layersOf(this.entry.value).includes(view.layer) ? view : { ...view, layer: "values" };
  });
  readonly curve = computed(() => this.workspace.view.value.curve);
  /** The given episodes and starting table, also while the algorithm cannot take them. */
  readonly given = computed(() => givenIn(this.workspace.design.value));
  /** Whether the agent's steps are the given ones, which leaves nothing to drive or to change in mid-run. */
  readonly replays = computed(() => this.run.value.experience.length > 0);
  readonly driving = computed(
    () => this.entry.value.drivable && !this.replays.value && Boolean(this.workspace.view.value.driving),
  );
  /** The snapshot, unless it still belongs to the run before. */
  readonly snapshot = computed(() => (this.session.run.value === this.run.value ? this.session.snapshot.value : null));
  private readonly stage = computed(() => this.snapshot.value?.stage ?? this.run.value.edits.length);
  /** The world and algorithm in force at the moment on show. */
  readonly setup = computed(() => segmentOf(this.run.value, this.stage.value));
  /** What edits are made to, so that one made after rewinding leaves out none of the later ones. */
  readonly latest = computed(() => latestOf(this.run.value));
  readonly space = computed(() => spaceOf(this.setup.value.world, this.session.snapshot.value));
  /** The world that can be drawn on, if the problem is one. */
  readonly gridworld = computed(() => (isGrid(this.setup.value.world) && this.space.value.gridworld) || null);
  readonly entry = computed(() => this.catalogue.entry(this.run.value.algorithm.name));
  readonly live = computed(() => isLive(this.entry.value));
  readonly chosen = computed(() => {
    const state = this.workspace.view.value.state ?? null;
    return state !== null && state < this.space.value.size ? state : null;
  });
  readonly scene = computed<Scene>(() => this.report.over(this.sceneOfRun.value, this.view.value));
  private readonly sceneOfRun = computed<Scene>(() => ({
    ...sceneOf(this.setup.value.world, this.session.snapshot.value, this.view.value, this.session.range.value),
    marks: this.lit.value.map((state) => ({ state, tone: "lit" })),
    ...(this.player.lastUnit.value === "update" && { focus: this.snapshot.value?.last_updated }),
  }));
  /** The moment that the run could go on from, under the edits just made. */
  readonly offer = computed(() => {
    const before = this.interrupted.value;
    return before &&
      !this.replays.value &&
      compatible(before.run, { ...this.setup.value, world: this.space.value.world })
      ? before.snapshot
      : null;
  });

  constructor(
    readonly catalogue: Catalogue,
    readonly workspace: Workspace<Draft, ViewState>,
  ) {
    this.problem = workspace.problem;
    this.history = workspace.history;
    this.report = new OpenFinding(workspace, this.session, this.snapshot);
    this.editor = new RunEditor(this, workspace);
    workspace.onLeave = this.noteMoment;
    workspace.onDesign = (_, opened) => this.load(opened);
    effect(() => {
      // On a large grid, working out arrows that are too small to draw would be a third of each frame.
      const unseen = this.player.playing.value && !this.detailed.value;
      const tables = tablesFor(unseen ? { ...this.view.value, arrows: "none" } : this.view.value);
      // Off the grid a state may lack some actions, which the action values tell.
      const choosing = this.driving.value || typeof this.latest.value.algorithm.policy === "object";
      this.session.include(choosing && !this.gridworld.value ? [...new Set([...tables, "q" as const])] : tables);
    });
    effect(() => {
      if (this.snapshot.value?.clock.update) untracked(() => this.declineOffer());
    });
    effect(() => {
      if (this.snapshot.value && !this.player.playing.value && !this.player.searching.value) untracked(this.noteMoment);
    });
    // Only the server knows how large a problem that is no gridworld is.
    const sized = computed(() => this.space.value.size > 0);
    effect(() => {
      if (sized.value) untracked(() => this.adapt());
    });
    this.load(true);
  }

  /** The present moment, as links and requests name it. */
  get moment(): Moment {
    return { unit: "update", count: this.snapshot.value?.clock.update ?? 0 };
  }

  /** What a link to the screen holds. */
  get saved(): Saved {
    const run = this.catalogue.complete(this.run.value);
    const [title, view, curve, state] = [this.title.value, this.view.value, this.curve.value, this.chosen.value];
    const at = this.snapshot.value ? this.moment : this.workspace.view.value.at;
    return { title, run, view, curve, state, at, finding: this.report.finding.value };
  }

  choose = (state: number | null): void => this.workspace.look({ state });

  showCurve(curve: string): void {
    this.workspace.look({ curve });
  }

  changeView(change: Partial<View>): void {
    this.workspace.look({ view: { ...this.view.value, ...change } });
  }

  declineOffer(): void {
    this.workspace.look({ interrupted: undefined });
  }

  /** The actions that a state has, or all of them until that is known. */
  actionsIn(state?: number | null): Label[] {
    const { actions } = this.space.value;
    const q = state == null ? undefined : this.session.snapshot.value?.tables.q?.subarray(state * actions.length);
    const offered = actions.filter((_, action) => !Number.isNaN(q?.[action]));
    return offered.length > 0 ? offered : actions;
  }

  toggleDriving(): void {
    this.player.pause();
    this.workspace.look({ driving: !this.driving.value });
    if (this.driving.value) this.player.unit.value = this.drivenUnit;
  }

  /** Undoes or redoes, back to the moment that was on show. The choice of layer is no part of a change. */
  travel(direction: "past" | "future"): void {
    const { past, future } = this.history;
    const to = (direction === "past" ? past : future).value.at(-1);
    const alike = to?.design.run.algorithm.name === this.entry.value.name;
    this.workspace.travel(direction, ({ view: { at: _, interrupted: __, ...rest } }) => (alike ? rest : {}));
  }

  private readonly noteMoment = (): void => {
    if (this.snapshot.value) this.workspace.look({ at: this.moment });
  };

  private get drivenUnit() {
    return this.entry.value.units.includes("step") ? "step" : "update";
  }

  private get mode(): string {
    return `${this.entry.value.name} ${this.replays.value}`;
  }

  /** Sets the controls to suit the algorithm and the size of the world. */
  private adapt(): void {
    const entry = this.entry.value;
    const stepwise = this.driving.value || this.replays.value;
    this.player.unit.value = stepwise ? this.drivenUnit : alternates(entry) ? "phase" : "iteration";
    this.player.lastUnit.value = this.player.unit.value;
    this.player.speed.value = this.replays.value ? GIVEN_SPEED : speedFor(entry, this.space.value.size);
    this.adaptedTo = this.mode;
  }

  /** With no moment noted, it opens where the drawing is the newest: at the last edit, if there is one. */
  private load(opened?: boolean): void {
    const run = this.run.value;
    const at = this.workspace.view.value.at ?? run.edits.at(-1)?.at;
    this.player.pause();
    if (opened || this.adaptedTo !== this.mode) this.adapt();
    void this.session.load(run, this.live.value ? { unit: "iteration", count: 1 } : at);
  }
}

/** What the playground gives to each dialog that it opens. */
export interface DialogProps {
  store: Store;
  onClose: () => void;
  /** What was dropped or pasted on the page to open it. */
  given?: File | string;
}
