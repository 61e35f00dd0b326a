// Where a graph's states, actions and labels go. dagre places them, and keeps room for every label.
import { signal } from "@preact/signals";
import { type Action, formatChance, type Graph, isTerminal, type Outcome, type Place } from "../../graph/graph";
import { formatSigned, shortened } from "../../ui/format";
import { fontLoaded, TEXT_FONT } from "../../ui/theme";
import type { Point } from "../grid/shapes";
import { foldings } from "./fold";

export const FONT = { state: 15, value: 14, action: 13, label: 13, line: 16 };
/** The length of the arrow that marks a start. */
export const START_ARROW = 26;
const LONGEST_NAME = 20;
const MOST_LINES = 3;
/** Below this scale a graph is hard to read. */
export const SMALL_SCALE = 0.55;

interface Size {
  width: number;
  height: number;
}

export interface Node extends Place, Size {
  x: number;
  y: number;
  text: string;
}

/** A line of an arrow's label. A certain outcome shows no chance, and an unpaid one no reward. */
export interface Caption {
  chance: string;
  reward: string;
}

export interface Edge {
  from: Node;
  to: Node;
  /** The points that shape it between them. */
  bends: Point[];
  label?: Size & { x: number; y: number; lines: Caption[] };
}

export interface Layout extends Size {
  downward: boolean;
  /** Each state, followed by its actions. */
  nodes: Node[];
  edges: Edge[];
}

const ruler = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;

export function widthOf(text: string, size: number): number {
  ruler.font = `600 ${size}px ${TEXT_FONT}`;
  return ruler.measureText(text).width;
}

export const textOf = ({ chance, reward }: Caption) => [chance, reward].filter(Boolean).join(", ");

/** The label of outcomes that share an arrow. Many are summed up by their mean. */
function captionsOf(outcomes: Outcome[], cutShort: boolean): Caption[] {
  const caption = (chance: number, reward: string) => ({
    chance: Math.abs(chance - 1) < 1e-9 ? "" : formatChance(chance),
    reward,
  });
  if (outcomes.length <= MOST_LINES) {
    const lines = outcomes.map(({ chance, reward, terminated }) => {
      const paid = reward || outcomes.length > 1 ? formatSigned(reward) : "";
      return caption(chance, terminated && cutShort ? `${paid} (ends)`.trim() : paid);
    });
    return lines.filter(textOf);
  }
  const chance = outcomes.reduce((sum, outcome) => sum + outcome.chance, 0);
  const mean = outcomes.reduce((sum, outcome) => sum + outcome.chance * outcome.reward, 0) / (chance || 1);
  return [caption(chance, `${formatSigned(Number(mean.toFixed(9)))} on average`)];
}

/** Each state's position along the figure: by its distance from the start, with endings after their equals. */
function positionsOf(graph: Graph): Map<string, number> {
  const positions = new Map<string, number>();
  const roots = [...graph.filter(({ start }) => start > 0).slice(0, 1), ...graph.filter((one) => !isTerminal(one))];
  for (const root of [...roots, ...graph]) {
    if (!positions.has(root.name)) positions.set(root.name, positions.size);
    for (const name of positions.keys()) {
      const outcomes = graph.find((state) => state.name === name)?.actions.flatMap((action) => action.outcomes);
      for (const { next } of outcomes ?? []) if (!positions.has(next)) positions.set(next, positions.size);
    }
  }
  for (const state of graph.filter(isTerminal)) {
    positions.set(state.name, graph.length + (positions.get(state.name) ?? 0));
  }
  return positions;
}

/** An action lies between its state and where it leads. A loop lies behind the first state, and beyond any other. */
function positionOf({ outcomes }: Action, own: number, positions: Map<string, number>): number {
  const others = outcomes.map(({ next }) => positions.get(next) ?? own).filter((at) => at !== own);
  if (others.length === 0) return own + (own === 0 ? -0.5 : 0.5);
  return own + (others.some((at) => at > own) ? 0.5 : -0.5);
}

type Dagre = typeof import("@dagrejs/dagre");

/** dagre's gaps. A layout that is to be folded is short of room, and gets its margins afterwards. */
function gapsOf(graph: Graph, downward: boolean, tight: boolean) {
  // A wide fan of actions is packed closely, and needs more length to spread in.
  const fan = Math.max(4, ...graph.map(({ actions }) => actions.length));
  const ranksep = (tight ? 20 : downward ? 30 : 40) + Math.min(fan - 4, 8) * 7;
  const [nodesep, edgesep] = fan > 4 ? [12, 4] : downward || tight ? [22, 18] : [44, 30];
  const margin = tight ? 12 : START_ARROW + 6;
  return { nodesep, edgesep, ranksep, marginx: margin, marginy: margin };
}

function layOut(dagre: Dagre, graph: Graph, downward: boolean, tight = false): Layout {
  const drawing = new dagre.graphlib.Graph({ multigraph: true });
  drawing.setGraph({ rankdir: downward ? "TB" : "LR", ...gapsOf(graph, downward, tight) });
  const positions = positionsOf(graph);
  const placed = new Map<Node, { id: string; position: number }>();
  function add(place: Place, text: string, size: Size, position: number): Node {
    const node = { ...place, ...size, text, x: 0, y: 0 };
    placed.set(node, { id: `n${placed.size}`, position });
    drawing.setNode(`n${placed.size - 1}`, node);
    return node;
  }
  const finishers: (() => Edge)[] = [];
  // Every edge is given to dagre in the figure's direction, so that it has no cycle to break at a place of its own.
  function join(from: Node, to: Node, lines: Caption[]): void {
    const [one, other] = [from, to].map((node) => placed.get(node) ?? { id: "", position: 0 });
    const backward = one.position > other.position;
    const width = Math.max(0, ...lines.map((line) => widthOf(textOf(line), FONT.label) + 10));
    const edge = { width, height: lines.length * FONT.line + 2, labelpos: "c", weight: lines.length ? 1 : 2 };
    const [first, second] = backward ? [other, one] : [one, other];
    drawing.setEdge(first.id, second.id, edge, `e${finishers.length}`);
    finishers.push(() => {
      const { points, x, y } = edge as typeof edge & { points: { x: number; y: number }[]; x: number; y: number };
      // A bend on each side of the label takes the line straight through it.
      const [right, down] = downward ? [0, edge.height / 2 + 2] : [width / 2, 0];
      const bends = points.slice(1, -1).flatMap((point) => {
        const sides = lines.length && Math.hypot(point.x - x, point.y - y) < 1 ? [-1, 1] : [0];
        return sides.map((side): Point => [point.x + side * right, point.y + side * down]);
      });
      const label = lines.length ? { x, y, width, height: edge.height, lines } : undefined;
      return { from, to, bends: backward ? bends.reverse() : bends, label };
    });
  }

  const states = graph.map((one, state) => {
    const [text, height] = [shortened(one.name, LONGEST_NAME), isTerminal(one) ? 46 : 66];
    const width = Math.max(height, widthOf(text, FONT.state) + (isTerminal(one) ? 20 : 30));
    return add({ state }, text, { width, height }, positions.get(one.name) ?? 0);
  });
  for (const [state, one] of graph.entries()) {
    for (const [action, listed] of isTerminal(one) ? [] : one.actions.entries()) {
      const text = shortened(listed.name, LONGEST_NAME);
      const size = { width: Math.max(widthOf(text, FONT.action) + 20, 50), height: 26 };
      const node = add({ state, action }, text, size, positionOf(listed, positions.get(one.name) ?? 0, positions));
      join(states[state], node, []);
      for (const [target, next] of graph.entries()) {
        const outcomes = listed.outcomes.filter((outcome) => outcome.next === next.name);
        if (outcomes.length) join(node, states[target], captionsOf(outcomes, !isTerminal(next)));
      }
    }
  }
  dagre.layout(drawing);
  const { width = 0, height = 0 } = drawing.graph();
  // dagre puts the last action of a fan first, so the figure is mirrored.
  const labels = drawing.edges().map((edge) => drawing.edge(edge));
  for (const point of [...placed.keys(), ...labels.flatMap((label) => [label, ...label.points])]) {
    if (downward) point.x = width - point.x;
    else point.y = height - point.y;
  }
  const nodes = [...placed.keys()].sort((one, other) => one.state - other.state);
  return { width, height, downward, nodes, edges: finishers.map((finish) => finish()) };
}

const dagre = signal<Dagre | null>(null);
const layouts = new WeakMap<Graph, { across: Layout; down: Layout; inRows?: Layout[] }>();

/** The library is fetched when the first graph is shown. */
export async function loadLayout(): Promise<void> {
  dagre.value ??= await import("@dagrejs/dagre");
}

/** How far a layout can grow, or must shrink, to fit. */
export const scaleToFit = (layout: Size, room: Size) =>
  Math.min(room.width / layout.width, room.height / layout.height);

/**
 * Left to right, unless top to bottom fills the room much better; or in rows, if both are far too long.
 * Null until `loadLayout` is done.
 */
export function layoutOf(graph: Graph, room: Size): Layout | null {
  const library = dagre.value;
  if (!library) return null;
  const made = layouts.get(graph) ?? { across: layOut(library, graph, false), down: layOut(library, graph, true) };
  if (fontLoaded.value) layouts.set(graph, made);
  const { across, down } = made;
  const scaleOf = (layout: Layout) => Math.min(scaleToFit(layout, room), 1);
  const straight = scaleOf(down) > scaleOf(across) * 1.15 ? down : across;
  if (scaleOf(straight) >= SMALL_SCALE || across.width < 2 * across.height) return straight;
  made.inRows ??= foldings(layOut(library, graph, false, true), START_ARROW);
  const best = made.inRows.reduce((one, other) => (scaleOf(other) > scaleOf(one) ? other : one));
  return scaleOf(best) > scaleOf(straight) * 1.3 ? best : straight;
}
