import { callJson } from "../api/http";
import { addLabels } from "../api/labels";
import { isGrid } from "../api/request";
import type { Algorithm, AlgorithmInfo, Mdp, Preset, Problem, Run, Schema, Unit } from "../api/types";
import { completeWorld } from "../gridworld/gridworld";

/** The alternatives that a field's schema allows, with references followed. */
export function variantsOf(schema: Schema, root: Schema): Schema[] {
  if (schema.$ref) return variantsOf(root.$defs?.[schema.$ref.split("/").at(-1) ?? ""] ?? {}, root);
  return (schema.anyOf ?? schema.oneOf)?.flatMap((variant) => variantsOf(variant, root)) ?? [schema];
}

/** `given` with every field that it leaves out set to its default, in nested objects (schedules) too. */
export function withDefaults(given: object, schema: Schema, root: Schema): Record<string, unknown> {
  const filled: Record<string, unknown> = { ...given };
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    const value = filled[name] === undefined ? field.default : filled[name];
    const nested = variantsOf(field, root).find((variant) => variant.properties);
    filled[name] = nested && value && typeof value === "object" ? withDefaults(value, nested, root) : value;
  }
  return filled;
}

/** Those of these parameters that an algorithm has too. Null, as for an average in place of α, is not open to all. */
export function parametersFor({ parameters }: AlgorithmInfo, given: object = {}): Record<string, unknown> {
  const fits = ([name, value]: [string, unknown]) => {
    const field = parameters.properties?.[name];
    return field && (value !== null || variantsOf(field, parameters).some(({ type }) => type === "null"));
  };
  return Object.fromEntries(Object.entries(given).filter(fits));
}

/** What an algorithm calls one of the clock's units. */
export function unitName(entry: AlgorithmInfo, unit: Unit): string {
  // A learner with no phases or planning makes one update a step.
  if (unit === "update" && entry.learns && entry.units.length === 2) return "step";
  if (unit === "step" && !entry.learns) return "backup";
  return unit === "iteration" ? entry.iteration : unit;
}

/** Whether its phases are evaluation and improvement, as in policy iteration. */
export const alternates = (entry: AlgorithmInfo) => !entry.learns && entry.units.includes("phase");

/** A run as a file, a link or the server gives it. */
export type GivenRun = Omit<Run, "world"> & { world?: Problem | string | null; mdp?: Mdp | null };

/** The algorithms and presets that the server offers. */
export class Catalogue {
  constructor(
    readonly algorithms: AlgorithmInfo[],
    readonly presets: Preset[],
  ) {}

  static async fetch(onBusy?: (detail: string) => void): Promise<Catalogue> {
    const [algorithms, presets] = await Promise.all([
      callJson<AlgorithmInfo[]>("/api/algorithms", { onBusy }),
      callJson<Preset[]>("/api/presets", { onBusy }),
    ]);
    addLabels(algorithms);
    return new Catalogue(algorithms, presets);
  }

  entry(name: string): AlgorithmInfo {
    const entry = this.algorithms.find((candidate) => candidate.name === name);
    if (!entry) throw new Error(`This server has no algorithm named “${name}”.`);
    return entry;
  }

  preset(name: string): Preset {
    const preset = this.presets.find((candidate) => candidate.name === name);
    if (!preset) throw new Error(`This server has no preset named “${name}”.`);
    return preset;
  }

  completeAlgorithm(algorithm: Algorithm): Algorithm {
    const { parameters } = this.entry(algorithm.name);
    return { ...withDefaults(algorithm, parameters, parameters), name: algorithm.name };
  }

  /** The schema of a preset that is built from its rules. */
  rulesOf(world: Problem): Schema | undefined {
    return this.presets.find(({ name }) => !isGrid(world) && name === world.preset)?.parameters ?? undefined;
  }

  /** As in a request, a preset may go by its name, alone or as `preset` beside the settings that differ. */
  completeProblem(given: Problem | string): Problem {
    const world = typeof given === "string" ? { preset: given } : given;
    if (isGrid(world)) return completeWorld(world);
    const { preset, ...changes } = world;
    const named = preset ? this.presets.find(({ name }) => name === preset)?.world : undefined;
    if (named && isGrid(named)) return completeWorld({ ...named, ...changes });
    const rules = this.rulesOf(world);
    return rules ? withDefaults(world, rules, rules) : world.preset ? world : { gamma: 0.9, ...world };
  }

  /** The run with every default written out, so that it means the same if a default ever changes. */
  complete(run: GivenRun): Required<Run> {
    return {
      world: this.completeProblem((run.mdp ?? run.world) as Problem),
      algorithm: this.completeAlgorithm(run.algorithm ?? { name: "exact" }),
      seed: run.seed ?? 0,
      edits: (run.edits ?? []).map(({ at, world, mdp, algorithm }) => ({
        at,
        world: mdp || world ? this.completeProblem((mdp ?? world) as Problem) : undefined,
        algorithm: algorithm && this.completeAlgorithm(algorithm),
      })),
      drive: run.drive ?? [],
      experience: run.experience ?? [],
    };
  }
}

/** The world and algorithm in force once `segment` of a run's edits have been applied. */
export function segmentOf(run: Run, segment: number): Pick<Run, "world" | "algorithm"> {
  const applied = (run.edits ?? []).slice(0, segment);
  return {
    world: applied.findLast((edit) => edit.world)?.world ?? run.world,
    algorithm: applied.findLast((edit) => edit.algorithm)?.algorithm ?? run.algorithm,
  };
}

/** What the controls may call and offer, when they drive several algorithms at once. */
export function commonEntry(entries: AlgorithmInfo[]): AlgorithmInfo {
  const [first] = entries;
  const units = first.units.filter((unit) => entries.every(({ units }) => units.includes(unit)));
  const iteration = entries.every((entry) => entry.iteration === first.iteration) ? first.iteration : "iteration";
  return { ...first, units, iteration, learns: entries.some(({ learns }) => learns) };
}

/** What these algorithms all call a unit of the clock. */
export const nounFor = (entries: AlgorithmInfo[], unit: Unit) => unitName(commonEntry(entries), unit);
