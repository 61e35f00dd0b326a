import type { World } from "../api/types";
import { extentOf, unionOf } from "../grid/scale";
import { type Scene, sceneOf, type View } from "../grid/scene";
import type { Frame } from "./lockstep";

/** The picture of each run, on one colour scale. With `difference`, all but the first show how far they are from it. */
export function scenesOf(world: World, frame: Frame | null, views: View[], difference: boolean): Scene[] {
  const scenes = views.map((view, index) =>
    sceneOf(world, frame?.snapshots[index] ?? null, view, frame?.range ?? null),
  );
  const range = unionOf(scenes.map((scene) => scene.range)) ?? scenes[0].range;
  const [first, ...others] = scenes.map((scene) => ({ ...scene, range }));
  if (!difference) return [first, ...others];

  const gaps = others.map((scene) => subtract(scene, first));
  const widest = Math.max(...(unionOf(gaps.map(({ field }) => extentOf(field ?? []))) ?? [0]).map(Math.abs));
  // The floor keeps rounding error from being coloured as if it mattered.
  const reach = roundUp(Math.max(widest, (range[1] - range[0]) / 50));
  return [first, ...gaps.map((scene): Scene => ({ ...scene, range: [-reach, reach] }))];
}

/** A cell has a difference only once both runs have a value for it. */
function subtract(scene: Scene, { field: base, known }: Scene): Scene {
  return {
    ...scene,
    title: "Differences",
    // Equal infinities do not differ.
    field: base && scene.field?.map((value, state) => (value === base[state] ? 0 : value - base[state])),
    known: scene.known?.map((flag, state) => flag & (known?.[state] ?? 1)) ?? known,
  };
}

/** To 1, 2 or 5 times a power of ten, so that the scale seldom moves. */
function roundUp(size: number): number {
  const power = 10 ** Math.floor(Math.log10(size));
  return ([1, 2, 5].find((lead) => lead * power >= size) ?? 10) * power;
}

/** A stand-in with the extremes and markings of all the scenes, so that one legend explains them all. */
export function pooled(scenes: Scene[]): Scene {
  const ends = (name: "q" | "field") => scenes.flatMap((scene) => extentOf(scene[name] ?? []) ?? []);
  const endless = [-Infinity, Infinity].filter((value) => scenes.some(({ field }) => field?.includes(value)));
  return {
    ...scenes[0],
    q: undefined,
    field: Float64Array.from([...ends("field"), ...ends("q"), ...endless]),
    known: scenes.find(({ known }) => known?.includes(0))?.known,
    changed: scenes.find(({ changed }) => changed?.includes(1))?.changed,
  };
}
