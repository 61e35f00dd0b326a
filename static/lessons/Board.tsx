import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { siteUrl } from "../api/http";
import { GridView } from "../grid/GridView";
import { Legend } from "../grid/Legend";
import type { Mark, Scene } from "../grid/scene";
import { encodeLink } from "../run/link";
import { extentOf, roundRange } from "../run/range";
import { useThrottled } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { terrainOf } from "../world/terrain";
import type { GridPart, Opening, Table } from "./parts";

export interface Picking {
  chosen: number | null;
  onChoose: (state: number | null) => void;
}

function PlaygroundLink({ opening }: { opening: Opening }) {
  const content = useThrottled(JSON.stringify(opening), 150);
  const [fragment, setFragment] = useState("");
  useEffect(() => void encodeLink(JSON.parse(content)).then(setFragment), [content]);
  return (
    <a
      class="open-link"
      href={`${siteUrl("/")}#${fragment}`}
      target="_blank"
      rel="noopener"
      aria-label={`Open in the playground: ${opening.title}`}
    >
      Open in the playground
      <Icon name="open" />
    </a>
  );
}

/** Row or column numbers, since the text names cells by them. */
function Ruler({ count }: { count: number }) {
  return (
    <div class="ruler" aria-hidden="true">
      {Array.from({ length: count }, (_, index) => (
        <span key={index}>{index}</span>
      ))}
    </div>
  );
}

interface Props {
  scene: Scene;
  opening: Opening;
  picking?: Picking;
  /** Shown beside the title. */
  children?: ComponentChildren;
}

/** A titled grid, with its legend and a link that opens it in the playground. */
export function Board({ scene, opening, picking, children }: Props) {
  const { rows, columns } = scene.terrain;
  return (
    <div class="lesson-board">
      <p class="part-title">
        <strong>{opening.title}</strong> {children}
      </p>
      <div class="lesson-grid" style={{ "--rows": rows, "--columns": columns }}>
        <Ruler count={columns} />
        <Ruler count={rows} />
        <div class="lesson-cells">
          <GridView scene={scene} label={opening.title} {...picking} />
        </div>
      </div>
      <div class="board-foot">
        {scene.field && <Legend scene={scene} />}
        <PlaygroundLink opening={{ ...opening, state: picking?.chosen }} />
      </div>
    </div>
  );
}

const numbersOf = (table: Table | null) =>
  table ? Float64Array.from(table.flat(), (entry) => Number(entry ?? Number.NaN)) : undefined;

const markOf = (state: number, tone: Mark["tone"]): Mark => ({ state, tone });

function sceneOfPart(part: GridPart, chosen?: number | null): Scene {
  const [field, q, known] = [part.field, part.q, part.known].map(numbersOf);
  return {
    terrain: terrainOf(part.opening.run.world),
    title: q ? "Action values" : "Values",
    range: part.span ?? roundRange(extentOf(q ?? field ?? [])),
    field,
    q,
    known: known && Uint8Array.from(known),
    arrows: numbersOf(part.arrows),
    arrowsKnown: part.opening.view.arrows === "greedy" ? known && Uint8Array.from(known) : undefined,
    agent: part.trail.at(-1),
    trail: part.trail,
    // The chosen cell comes last, or its lit neighbours would paint over its outline.
    marks: [...part.lit.map((state) => markOf(state, "lit")), ...(chosen == null ? [] : [markOf(chosen, "chosen")])],
  };
}

export function StillGrid({ part, picking }: { part: GridPart; picking?: Picking }) {
  const scene = useMemo(() => sceneOfPart(part, picking?.chosen), [part, picking?.chosen]);
  return (
    <Board scene={scene} opening={part.opening} picking={picking}>
      {picking && <span>Pick a cell</span>}
    </Board>
  );
}
