import { batch, computed, signal } from "@preact/signals";
import { messageOf } from "../api/http";
import { History } from "../lab/history";
import { decodeLink } from "../run/link";
import { Stored } from "../ui/storage";

/** What a link holds: the design decides the numbers, and the view how they are shown. */
export interface Sheet<Design, View> {
  design: Design;
  view: View;
}

export interface Example<Design, View> extends Sheet<Design, View> {
  name: string;
  /** Short enough for a tab. */
  tab: string;
}

const same = (one: unknown, other: unknown) => one === other || JSON.stringify(one) === JSON.stringify(other);

/** The sheet that a page has open: a ready example, a link's, or the user's own. It outlasts a reload. */
export class Desk<Design, View, Ready extends Example<Design, View> = Example<Design, View>> {
  readonly history: History<Sheet<Design, View>>;
  /** The sheet that the user last edited, which looking at examples and links leaves alone. */
  readonly own = signal<Sheet<Design, View> | null>(null);
  readonly problem = signal<string | null>(null);
  readonly design = computed(() => this.history.present.value.design);
  readonly view = computed(() => this.history.present.value.view);
  /** An example's words are true only of its very design. */
  readonly example = computed(() => this.examples.find(({ design }) => same(design, this.design.value)));
  readonly isOwn = computed(() => !this.example.value && same(this.own.value?.design, this.design.value));
  /** Told of each new design. `group` names the setting, if only one was changed. */
  onDesign: (group?: string) => void = () => {};

  private readonly stores: Record<"last" | "own", Stored<Sheet<Design, View>>>;

  /** `check` makes a sheet from outside safe to show, or throws. */
  constructor(
    name: string,
    readonly examples: Ready[],
    private readonly check: (sheet: Sheet<Design, View>) => Sheet<Design, View>,
  ) {
    this.stores = { last: new Stored(name, 1), own: new Stored(`own-${name}`, 1) };
    this.own.value = this.stores.own.read(check);
    this.history = new History(this.stores.last.read(check) ?? { design: examples[0].design, view: examples[0].view });
  }

  /** Opens what the address names, now and whenever it changes. */
  async followLinks(): Promise<void> {
    const follow = async () => {
      const fragment = location.hash.slice(1);
      if (!fragment) return;
      try {
        this.show(this.examples.find(({ name }) => name === fragment) ?? (await decodeLink(fragment, this.check)));
      } catch (error) {
        this.problem.value = messageOf(error);
      }
    };
    addEventListener("hashchange", follow);
    await follow();
  }

  open(sheet: Sheet<Design, View>): void {
    this.show(sheet);
    this.keep();
  }

  edit(change: Partial<Design>, group?: string, view?: Partial<View>): void {
    const sheet = { design: { ...this.design.value, ...change }, view: { ...this.view.value, ...view } };
    batch(() => {
      this.show(sheet, group);
      if (!this.example.value) this.own.value = sheet;
    });
    this.keep();
  }

  look(change: Partial<View>): void {
    const view = { ...this.view.value, ...change };
    if (same(view, this.view.value)) return;
    this.history.present.value = { design: this.design.value, view };
    this.keep();
  }

  undo(): void {
    batch(() => this.history.travel("past") && this.onDesign());
    this.keep();
  }

  private show({ design, view }: Sheet<Design, View>, group?: string): void {
    batch(() => {
      this.problem.value = null;
      this.history.set({ design, view }, group);
      this.onDesign(group);
    });
  }

  private keep(): void {
    const sheet = this.history.present.value;
    if (this.isOwn.value) this.own.value = sheet;
    // The address would bring back what was there before the change.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    if (this.stores.last.write(sheet) && (!this.isOwn.value || this.stores.own.write(sheet))) return;
    this.problem.value = "This browser's storage is full or blocked, so a reload would lose this. Keep it with Share.";
  }
}
