// Several runs on one world: what a comparison and a study are both made of.
import { isGrid } from "../../api/request";
import type { Algorithm, AlgorithmInfo, Episode, Preset, Problem, Run } from "../../api/types";
import { fitPolicy } from "../../gridworld/editing";
import { type Catalogue, parametersFor } from "../../session/catalogue";
import { tableIn, takesTable } from "../../state/given";
import { checkRun } from "../../state/saved";
import { formatQuantity } from "../../ui/format";

export interface Member {
  algorithm: Algorithm;
  seed: number;
}

export interface RunSet {
  /** The world's name. */
  title: string;
  world: Problem;
  /** A policy that was painted on the world, for any run that comes to take one. */
  painted?: unknown[];
  /** Episodes that were given, for every run that learns from episodes. */
  experience?: Episode[];
  members: Member[];
}

export { letterOf } from "../../api/labels";

export const entriesOf = ({ members }: RunSet, catalogue: Catalogue) =>
  members.map(({ algorithm }) => catalogue.entry(algorithm.name));

/** A solver with nothing to step through has no place on a timeline or a curve. */
export const watchable = ({ curves }: AlgorithmInfo) => curves.length > 0;

/** Makes a run set from outside safe to show, with every default written out, or throws. */
export function checkRunSet(runSet: RunSet, catalogue: Catalogue, [fewest, most]: [number, number]): RunSet {
  const { title, world, painted, experience, members } = runSet;
  if (!(members.length >= fewest && members.length <= most)) {
    throw new Error(`It has ${formatQuantity(members.length, "run")}, and this page takes ${fewest} to ${most}.`);
  }
  const direct = entriesOf(runSet, catalogue).find((entry) => !watchable(entry));
  if (direct)
    throw new Error(`“${direct.title}” has no steps to watch. Use another algorithm, such as value iteration.`);
  const runs = members.map((member) => checkRun({ ...member, world, experience }, catalogue));
  return {
    title: String(title),
    world: runs[0].world,
    painted: Array.isArray(painted) ? painted : undefined,
    experience: experience?.length ? experience : undefined,
    members: runs.map(({ algorithm, seed }) => ({ algorithm, seed })),
  };
}

export const paintedIn = ({ policy }: Algorithm) => (Array.isArray(policy) ? policy : undefined);

/** A starting table belongs to one world, so it gives way to `table`, or to the default. */
function startingFrom(table: unknown[] | undefined, algorithm: Algorithm, world: Problem, catalogue: Catalogue) {
  if (table && takesTable(catalogue.entry(algorithm.name), table, world)) return { ...algorithm, initial_value: table };
  return tableIn(algorithm) ? catalogue.completeAlgorithm({ ...algorithm, initial_value: undefined }) : algorithm;
}

/** A painted policy, a starting table and given episodes go to every run that takes them. */
export function moveTo(
  { world, title, algorithm, experience }: Preset,
  { members, world: before }: RunSet,
  catalogue: Catalogue,
): RunSet {
  const [painted, table] = [paintedIn(algorithm), tableIn(algorithm)];
  const moved = members.map(({ algorithm, seed }) => {
    const takes = painted && catalogue.entry(algorithm.name).parameters.properties?.policy;
    // A policy that names states or actions means nothing in another kind of problem.
    const { policy, ...portable } = algorithm;
    const general = policy === undefined || ["uniform", "optimal", "random"].includes(policy as string);
    const kept =
      general || (isGrid(world) && isGrid(before)) ? algorithm : catalogue.completeAlgorithm(portable as Algorithm);
    const fitted = fitPolicy(takes ? { ...algorithm, policy: painted } : kept, world);
    return { algorithm: startingFrom(table, fitted, world, catalogue), seed };
  });
  return {
    title,
    world: isGrid(world) ? world : catalogue.completeProblem(world),
    painted,
    experience: experience?.length ? experience : undefined,
    members: moved,
  };
}

/** Another algorithm, keeping the parameters that were set by hand so that the two are compared fairly. */
export function switchAlgorithm(
  { algorithm, seed }: Member,
  entry: AlgorithmInfo,
  catalogue: Catalogue,
  { world, painted }: Pick<RunSet, "world" | "painted">,
): Member {
  const defaults = catalogue.completeAlgorithm({ name: algorithm.name });
  const kept = Object.entries({ ...(painted && { policy: painted }), ...algorithm }).filter(
    ([name, value]) => value !== defaults[name],
  );
  const next = catalogue.completeAlgorithm({ ...parametersFor(entry, Object.fromEntries(kept)), name: entry.name });
  return { algorithm: startingFrom(tableIn(algorithm), next, world, catalogue), seed };
}

export const runsOf = ({ world, members, experience }: RunSet, catalogue: Catalogue): Run[] =>
  members.map((member) => ({
    world,
    ...member,
    ...(experience && catalogue.entry(member.algorithm.name).takes_experience && { experience }),
  }));

/** The curves that all of these algorithms have. */
export const sharedCurves = ([first, ...others]: AlgorithmInfo[]) =>
  first.curves.filter(({ name }) => others.every(({ curves }) => curves.some((curve) => curve.name === name)));
