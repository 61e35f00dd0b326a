import { signal } from "@preact/signals";

const DEPTH = 200;
/** Changes to one setting that follow each other this closely are undone together. */
const GROUP_MS = 800;

/** A value with undo and redo. */
export class History<Value> {
  readonly present;
  readonly past = signal<Value[]>([]);
  readonly future = signal<Value[]>([]);
  private last: { group: unknown; time: number } | null = null;

  constructor(first: Value) {
    this.present = signal(first);
  }

  /** `group` is a setting's name, or an object that stands for one stroke. */
  set(value: Value, group?: string | object): void {
    const time = performance.now();
    const { last } = this;
    const joins = group && last?.group === group && (typeof group === "object" || time - last.time < GROUP_MS);
    if (!joins) this.past.value = [...this.past.value.slice(-DEPTH), this.present.value];
    this.last = { group, time };
    this.future.value = [];
    this.present.value = value;
  }

  /** Undoes or redoes. False if there was nothing to. */
  travel(direction: "past" | "future"): boolean {
    const [from, to] = direction === "past" ? [this.past, this.future] : [this.future, this.past];
    const value = from.value.at(-1);
    if (value === undefined) return false;
    to.value = [...to.value, this.present.value];
    from.value = from.value.slice(0, -1);
    this.present.value = value;
    this.last = null;
    return true;
  }
}
