import type { Preset, Problem } from "../../api/types";
import type { Catalogue } from "../../session/catalogue";
import { decodeLink } from "../../session/link";
import { Library, type WorkDocument } from "../../state/library";
import { checkRun } from "../../state/saved";
import { type NamedDocument, Workspace } from "../../state/workspace";
import { STARTERS, WITH_A_BUG } from "./starters";

export interface Program {
  algorithm: string;
  code: string;
  /** A copy, so that the program's numbers never change unasked. */
  world: Problem;
  worldTitle: string;
}

interface View {
  /** Someone else may have written it. */
  linked?: boolean;
}

type Document = NamedDocument<Program, View>;

function checkProgram({ design, view }: WorkDocument<Program, View>, catalogue: Catalogue) {
  const { algorithm, code, worldTitle } = design;
  if (typeof code !== "string") throw new Error("It has no program.");
  if (!Object.hasOwn(STARTERS, algorithm)) throw new Error(`This page cannot check a program for “${algorithm}”.`);
  const { world } = checkRun({ world: design.world, algorithm: { name: algorithm } }, catalogue);
  return { design: { algorithm, code, world, worldTitle: String(worldTitle) }, view: view ?? {} };
}

function starterOf(algorithm: string, { world, worldTitle }: Omit<Program, "algorithm" | "code">, of: Catalogue) {
  const design = { algorithm, code: STARTERS[algorithm], world, worldTitle };
  return { name: of.entry(algorithm).title, design, view: {} };
}

/** The program that is open, and My programs. Opening one never runs it. */
export class Programs extends Workspace<Program, View> {
  constructor(readonly catalogue: Catalogue) {
    const [{ world, title }] = catalogue.presets;
    const first = starterOf("q_learning", { world: catalogue.completeProblem(world), worldTitle: title }, catalogue);
    super(new Library("program", (doc) => checkProgram(doc, catalogue)), first);
  }

  /** The address may name an algorithm, as the lessons' links do, or hold a whole program. */
  followAddress(): Promise<void> {
    return this.followLinks(async (fragment) => {
      if (Object.hasOwn(STARTERS, fragment)) return this.draftOf(fragment);
      return decodeLink<Document>(fragment, (content) => ({
        design: checkProgram(content, this.catalogue).design,
        name: String(content.name ?? "Shared program"),
        view: { linked: true },
      }));
    });
  }

  write(code: string): void {
    this.change({ ...this.design.value, code }, undefined, "typing");
  }

  pickAlgorithm(algorithm: string): void {
    if (algorithm !== this.design.value.algorithm) this.open(this.draftOf(algorithm));
  }

  pickWorld({ world, title }: Preset): void {
    const design = { ...this.design.value, world: this.catalogue.completeProblem(world), worldTitle: title };
    // Trying worlds on a starter makes nothing that is worth a place in My programs.
    if (this.id.value) this.change(design);
    else this.open({ name: this.name.value, design, view: this.view.value });
  }

  /** The program that was open stays in My programs. */
  startAfresh(): void {
    this.open(starterOf(this.design.value.algorithm, this.design.value, this.catalogue));
  }

  openExample(): void {
    const lake = this.catalogue.preset("frozen-lake");
    const world = this.catalogue.completeProblem(lake.world);
    const design = { algorithm: "q_learning", code: WITH_A_BUG, world, worldTitle: lake.title };
    this.open({ name: "Q-learning with a bug", design, view: {} });
  }

  /** The user's newest program for an algorithm, or else its starter on the present world. */
  private draftOf(algorithm: string): Document {
    const own = this.library?.works.value.find(({ design }) => design.algorithm === algorithm);
    return own ?? starterOf(algorithm, this.design.value, this.catalogue);
  }
}
