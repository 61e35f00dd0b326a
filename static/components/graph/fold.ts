// A long, thin layout, such as a chain's or a ring's, wound to and fro in rows.
import type { Point } from "../grid/shapes";
import type { Edge, Layout, Node } from "./layout";

/** How far a line swings out between two rows, as a share of the way down. */
const SWING = 0.12;
const CLEARANCE = 4;

/** Where each row begins along the layout: about evenly, and never through a node or a label. */
function beginningsOf({ nodes, edges, width }: Layout, rows: number): number[] {
  const boxes = [...nodes, ...edges.flatMap(({ label }) => label ?? [])];
  const gaps = boxes
    .map((box) => box.x + box.width / 2 + CLEARANCE)
    .filter((x) => boxes.every((box) => Math.abs(x - box.x) > box.width / 2));
  const nearest = (x: number) => gaps.reduce((best, gap) => (Math.abs(gap - x) < Math.abs(best - x) ? gap : best), 0);
  return [...new Set(Array.from({ length: rows }, (_, row) => nearest((row * width) / rows)))];
}

/** A left-to-right layout in two rows and more, until it is about twice as tall as wide. */
export function foldings(layout: Layout, headroom: number): Layout[] {
  const most = Math.ceil(Math.sqrt((2 * layout.width) / layout.height));
  return Array.from({ length: Math.max(most - 1, 1) }, (_, more) => folded(layout, 2 + more, headroom));
}

/** Every second row is turned half round, so that lines do not cross at the turns. */
function folded(layout: Layout, rows: number, headroom: number): Layout {
  const { height } = layout;
  const beginnings = beginningsOf(layout, rows);
  const rowOf = (x: number) => beginnings.findLastIndex((beginning) => beginning <= x);
  // Each row begins below the end of the last.
  const turns = [0];
  for (const [row, end] of [...beginnings.slice(1), layout.width].entries()) {
    turns.push(turns[row] + (-1) ** row * (end - beginnings[row]));
  }
  const margin = 2 * SWING * height;
  const left = Math.min(...turns) - margin;

  const place = ([x, y]: Point, row = rowOf(x)): Point => [
    turns[row] + (-1) ** row * (x - beginnings[row]) - left,
    headroom + row * height + (row % 2 ? height - y : y),
  ];

  function moved<Box extends { x: number; y: number }>(box: Box): Box {
    const [x, y] = place([box.x, box.y]);
    return { ...box, x, y };
  }

  /** The bends that lead from one point to the next, if that is in another row. */
  function turnBetween(from: Point, to: Point): Point[] {
    const [first, second] = [rowOf(from[0]), rowOf(to[0])];
    if (first === second) return [];
    const upper = Math.min(first, second);
    const seam: Point = [beginnings[upper + 1], (from[1] + to[1]) / 2];
    const [leaving, entering] = [place(seam, first), place(seam, second)];
    const swing = (-1) ** upper * SWING * Math.abs(leaving[1] - entering[1]);
    return [leaving, entering].map(([x, y]) => [x + swing, y]);
  }

  const nodes = new Map(layout.nodes.map((node) => [node, moved(node)]));
  const edges = layout.edges.map(({ from, to, bends, label }): Edge => {
    const points: Point[] = [[from.x, from.y], ...bends, [to.x, to.y]];
    const path = points.slice(1).flatMap((point, index) => [...turnBetween(points[index], point), place(point)]);
    return {
      from: nodes.get(from) as Node,
      to: nodes.get(to) as Node,
      bends: path.slice(0, -1),
      label: label && moved(label),
    };
  });
  const width = Math.max(...turns) + margin - left;
  return { width, height: headroom + beginnings.length * height, downward: false, nodes: [...nodes.values()], edges };
}
