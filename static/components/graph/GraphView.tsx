import { useEffect, useRef, useState } from "preact/hooks";
import { faultOf, isTerminal, type Place } from "../../graph/graph";
import { formatCell } from "../../ui/format";
import { useSize } from "../../ui/hooks";
import { IconButton } from "../../ui/Icon";
import { Fault } from "../../ui/Notice";
import { PALETTES } from "../../ui/palette";
import { SvgPen } from "../../ui/svg-pen";
import { useTask } from "../../ui/task";
import { theme } from "../../ui/theme";
import { MOST_MAGNIFIED } from "../grid/camera";
import { type Scene, valueAt, withChosen } from "../grid/scene";
import { line } from "../grid/shapes";
import type { ViewProps } from "../views/view";
import { type Layout, layoutOf, loadLayout, type Node, SMALL_SCALE, scaleToFit, textOf } from "./layout";
import { actionAt, paintGraph } from "./paint";
import { useJoining } from "./useJoining";

/** A graph that fits only below `small` can be zoomed to `scrolled`. Below `illegible`, choosing a state does so. */
const SCALE = { illegible: 0.45, small: SMALL_SCALE, scrolled: 0.8, most: 1.7 };

/** What a state or an action shows, in words. */
function describe(scene: Scene, layout: Layout, node: Node): string {
  const { graph = [] } = scene.space;
  const state = graph[node.state];
  const number = (value: number | null) => value !== null && formatCell(value, scene.decimals);
  if (node.action === undefined) {
    const parts = [
      isTerminal(state) ? "ends the episode" : number(valueAt(scene, node.state)),
      state.start > 0 && "start",
      scene.suboptimal?.[node.state] && (scene.flagged ?? "not optimal"),
      scene.agent === node.state && "agent here",
    ];
    return [`State ${state.name}`, ...parts].filter(Boolean).join(", ");
  }
  const action = state.actions[node.action];
  const { value, share } = actionAt(scene, node);
  const outcomes = layout.edges
    .filter(({ from }) => from === node)
    .map(({ to, label }) => `to ${graph[to.state].name}${label ? ` (${label.lines.map(textOf).join("; ")})` : ""}`);
  const parts = [number(value), share === 1 && "picked", ...outcomes, faultOf(action)];
  return [`Action ${action.name} in ${state.name}`, ...parts].filter(Boolean).join(", ");
}

/** A graph to look at, choose from and draw on. Each state and action is a button. It fills its parent. */
export function GraphView({ scene, label, chosen = null, onChoose, graphBrush: brush }: ViewProps) {
  const { graph = [] } = scene.space;
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const loading = useTask(loadLayout, []);
  const [zoomed, setZoomed] = useState<boolean>();
  const layout = room.width > 0 ? layoutOf(graph, room) : null;
  const fitted = layout ? Math.min(scaleToFit(layout, room), SCALE.most * (scene.magnified ? MOST_MAGNIFIED : 1)) : 1;
  const scrolls = fitted < SCALE.small && (zoomed ?? (chosen !== null && fitted < SCALE.illegible));
  const scale = scrolls ? SCALE.scrolled : fitted;
  const joining = useJoining(graph, brush, scale);

  function reveal(wanted?: number | null) {
    const node = layout?.nodes.find(({ state }) => state === wanted);
    const box = frame.current?.firstElementChild;
    if (!scrolls || !node || !box) return;
    const [x, y] = [node.x * scale - room.width / 2, node.y * scale - room.height / 2];
    const away = Math.abs(x - box.scrollLeft) > room.width * 0.4 || Math.abs(y - box.scrollTop) > room.height * 0.4;
    if (away) box.scrollTo(x, y);
  }
  const first = Math.max(
    graph.findIndex(({ start }) => start > 0),
    0,
  );
  useEffect(() => reveal(first), [scrolls, graph[first]?.name]);
  const followed = chosen ?? scene.agent ?? scene.focus;
  useEffect(() => reveal(followed), [followed, scrolls, layout]);

  function press(place: Place | null) {
    if (brush) joining.press(place);
    else onChoose?.(place?.state ?? null);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    if (joining.from) joining.cancel();
    else onChoose?.(null);
  }

  const isSource = (node: Node) => node.state === joining.from?.state && node.action === joining.from.action;
  const source = layout?.nodes.find(isSource);
  const pen = new SvgPen();
  if (layout) paintGraph(pen, withChosen(scene, chosen), layout, PALETTES[theme.value]);
  return (
    <>
      {fitted < SCALE.small && (
        <div class="grid-zoom">
          <IconButton
            icon={scrolls ? "fit" : "zoom"}
            label={scrolls ? "Show the whole graph" : "Zoom in"}
            onClick={() => setZoomed(!scrolls)}
          />
        </div>
      )}
      <div ref={frame} class="mdp-frame" aria-busy={!layout && !loading.error && room.width > 0}>
        <fieldset
          class="overlay mdp-graph"
          aria-label={`${label}: ${scene.title}`}
          data-scrolls={scrolls || undefined}
          data-mode={brush ? (brush.join ? "join" : "draw") : undefined}
          onKeyDown={onKeyDown}
          onClick={({ target }) => (target as Element).closest("button") || press(null)}
          {...joining.handlers}
        >
          {layout && (
            <div
              class="mdp-sheet"
              style={{ width: `${layout.width * scale}px`, height: `${layout.height * scale}px`, "--scale": scale }}
            >
              <svg class="overlay mdp-picture" viewBox={`0 0 ${layout.width} ${layout.height}`} aria-hidden="true">
                {pen.shapes}
                {source && joining.pointer && (
                  <path class="mdp-band" d={line([[source.x, source.y], joining.pointer])} />
                )}
              </svg>
              {layout.nodes.map((node) => (
                <button
                  key={`${node.state} ${node.action}`}
                  type="button"
                  data-state={node.state}
                  data-action={node.action}
                  data-value={node.action === undefined ? scene.field?.[node.state] : undefined}
                  aria-label={describe(scene, layout, node)}
                  aria-pressed={brush?.join ? isSource(node) : undefined}
                  style={{ "--x": node.x, "--y": node.y, "--width": node.width, "--height": node.height }}
                  onClick={() => press({ state: node.state, action: node.action })}
                />
              ))}
            </div>
          )}
          <Fault
            text={loading.error ? "The graph could not be fetched. Check that the server runs, then reload." : null}
          />
        </fieldset>
      </div>
    </>
  );
}
