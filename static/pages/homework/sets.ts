// A problem set as the page holds it, which is as its file and its link do.
import type { Server, With } from "../../api/types";
import type { Catalogue, GivenRun } from "../../session/catalogue";
import { decodeLink } from "../../session/link";
import { Library } from "../../state/library";
import { same, Workspace } from "../../state/workspace";

export type Question = With<Required<Server["Question"]>, { run: GivenRun }>;
export type ProblemSet = With<Required<Server["ProblemSet"]>, { questions: Question[] }>;
export type Sheet = Server["Sheet"];
export type SheetQuestion = Server["SheetQuestion"];

export const TASKS = { check: "Check a table", make: "Make a set", practise: "Practise", mark: "Mark" };
export type Task = keyof typeof TASKS;

export interface TaskProps {
  catalogue: Catalogue;
  workspace: SetWorkspace;
}

export const KINDS = {
  table: "The values after a sweep",
  backup: "One backup",
  policy: "The greedy policy",
  episodes: "Learning from episodes",
  setting: "A setting that gives a policy",
};

export const NOT_AN_EXAM = "This is practice and homework, not an exam: anyone can run the solver.";

export const EMPTY_SET: ProblemSet = {
  version: 1,
  title: "Problem set",
  seed: 0,
  partial_credit: false,
  questions: [],
};

export const QUESTION_DEFAULTS: Omit<Question, "kind" | "run"> = {
  points: 1,
  vary: true,
  sweep: 2,
  learner: "td_prediction",
  alpha: 0.5,
  episodes: 2,
  steps: 5,
  parameter: "step_reward",
  low: -10,
  high: 0,
};

/** Only what showing it relies on. Whether it is a valid set is the server's to say. */
function checkSet(given: ProblemSet): ProblemSet {
  const questions = given.questions.map((question) => ({ ...QUESTION_DEFAULTS, ...question }));
  for (const [at, { kind, run }] of questions.entries()) {
    if (!Object.hasOwn(KINDS, kind)) throw new Error(`Question ${at + 1} is of an unknown kind, “${kind}”.`);
    if (!(run?.world || run?.mdp)) throw new Error(`Question ${at + 1} has no world.`);
  }
  return { ...EMPTY_SET, ...given, title: String(given.title ?? EMPTY_SET.title), questions };
}

/** The set that is open, My sets, and the task that is on show. */
export class SetWorkspace extends Workspace<ProblemSet, { task: Task }> {
  constructor() {
    const library = new Library<ProblemSet, { task: Task }>("set", ({ design, view }) => ({
      design: checkSet(design),
      view: { task: Object.hasOwn(TASKS, view?.task) ? view.task : "check" },
    }));
    super(library, { name: EMPTY_SET.title, design: EMPTY_SET, view: { task: "check" } });
  }

  followAddress(): Promise<void> {
    return this.followLinks(async (fragment) => {
      const design = await decodeLink(fragment, checkSet);
      return { name: design.title, design, view: { task: "practise" } };
    });
  }

  edit(change: Partial<ProblemSet>): void {
    const before = { id: this.id.value, title: this.design.value.title };
    this.change({ ...this.design.value, ...change });
    if (!before.id || before.title !== this.design.value.title) this.nameByTitle();
  }

  override travel(direction: "past" | "future"): void {
    const before = { id: this.id.value, title: this.design.value.title };
    super.travel(direction, ({ view }) => view);
    if (before.id === this.id.value && before.title !== this.design.value.title) this.nameByTitle();
  }

  /** In My sets, a set goes by its title until it is given another name there. */
  private nameByTitle(): void {
    if (this.id.value) this.library?.rename(this.id.value, this.design.value.title);
  }

  /** Makes the set of a link one of My sets, so that its answers can be found again without the link. */
  keep(): void {
    if (this.id.value) return;
    const open = { name: this.name.value, design: this.design.value, view: this.view.value };
    const own = this.library?.works.value.find(({ design }) => same(design, open.design));
    if (own) this.open({ ...own, design: open.design, view: open.view });
    else this.create(open);
  }

  async openFile(file: File): Promise<void> {
    try {
      const design = checkSet(JSON.parse(await file.text()));
      this.create({ name: design.title, design, view: this.view.value });
    } catch {
      this.problem.value = `“${file.name}” is not a problem set.`;
    }
  }
}

export const jsonFile = (content: object) => new Blob([JSON.stringify(content, null, 2)], { type: "application/json" });
