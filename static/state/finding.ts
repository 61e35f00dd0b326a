import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Snapshot } from "../api/types";
import { findingScene, type Side } from "../components/finding/finding";
import type { Scene, View } from "../components/grid/scene";
import type { Session } from "../session/session";
import type { Draft, ViewState } from "./saved";
import type { Workspace } from "./workspace";

/** What a report's link says of the user's code. Their table is on the grid until the run is moved. */
export class OpenFinding {
  /** It is true only of the link's own run, so the first edit ends it. */
  readonly finding = computed(() => (this.workspace.id.value ? undefined : this.workspace.view.value.finding));
  readonly side = signal<Side>("table");

  constructor(
    private readonly workspace: Workspace<Draft, ViewState>,
    session: Session,
    snapshot: ReadonlySignal<Snapshot | null>,
  ) {
    effect(() => {
      session.earlier.value = (this.finding.value?.episode ?? 1) - 1;
    });
    const update = computed(() => snapshot.value?.clock.update);
    let before: number | undefined;
    effect(() => {
      this.side.value = update.value === undefined || before === undefined ? "table" : "right_table";
      before = update.value;
    });
  }

  /** The run's scene, or the user's table in its place. */
  over(scene: Scene, { layer }: View): Scene {
    const finding = this.finding.value;
    if (!finding || this.side.value !== "table" || (layer !== "values" && layer !== "q")) return scene;
    const own = findingScene(scene.space, finding.table, finding.state, layer === "q");
    return own ? { ...own, plane: scene.plane, tabular: scene.tabular, hideNumbers: scene.hideNumbers } : scene;
  }
}
