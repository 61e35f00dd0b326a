import { computed } from "@preact/signals";
import type { Algorithm } from "../../api/types";
import type { Catalogue } from "../../session/catalogue";
import { decodeLink } from "../../session/link";
import { Library, type WorkDocument } from "../../state/library";
import { moveIn } from "../../state/version1";
import { type NamedDocument, same, Workspace } from "../../state/workspace";
import { Stored } from "../../ui/storage";

export type { WorkDocument };

export interface Example<Design, View> extends WorkDocument<Design, View> {
  name: string;
  /** Short enough for a tab. */
  tab: string;
}

export const documentOf = <Design, View>({ tab, design, view }: Example<Design, View>) => ({ name: tab, design, view });

/** The comparison or study that a page has open: a ready example, a link's, or one of the user's own. */
export class RunSetWorkspace<
  Design,
  View,
  Ready extends Example<Design, View> = Example<Design, View>,
> extends Workspace<Design, View> {
  /** An example's words are true only of its very design. */
  readonly example = computed(() => this.examples.find(({ design }) => same(design, this.design.value)));

  /** `check` makes a document from outside safe to show, or throws. */
  constructor(
    private readonly kind: "comparison" | "study",
    readonly catalogue: Catalogue,
    readonly examples: Ready[],
    private readonly check: (doc: WorkDocument<Design, View>) => WorkDocument<Design, View>,
  ) {
    const library = new Library(kind, check);
    moveIn(library, () => {
      const read = (key: string, name: string) =>
        new Stored<NamedDocument<Design, View>>(key, 1).read((doc) => ({ ...check(doc), name }));
      const ready = examples.map(({ design }) => design);
      return { own: read(`own-${kind}`, `My ${kind}`), open: read(kind, `Last ${kind}`), ready };
    });
    super(library, documentOf(examples[0]));
  }

  /** Opens the example or the link that the address names, now and whenever it changes. */
  followAddress(): Promise<void> {
    return this.followLinks(async (fragment) => {
      const example = this.examples.find(({ name }) => name === fragment);
      if (example) return documentOf(example);
      return decodeLink<NamedDocument<Design, View> & { title?: unknown }>(fragment, (content) => ({
        ...this.check({ ...content, view: content.view ?? ({} as View) }),
        name: String(content.title ?? `Shared ${this.kind}`),
      }));
    });
  }

  edit(change: Partial<Design>, group?: string, view?: Partial<View>): void {
    this.change({ ...this.design.value, ...change }, view, group);
  }

  /** Begins a new work with these algorithms on a preset, and leaves the open one as it is. */
  begin(preset: string, algorithms: Algorithm[], change: Partial<Design>, view?: Partial<View>): void {
    const { title, world } = this.catalogue.preset(preset);
    const members = algorithms.map((given) => ({ algorithm: this.catalogue.completeAlgorithm(given), seed: 0 }));
    const runSet = { title, world, members, painted: undefined, experience: undefined };
    const design = { ...this.design.value, ...runSet, ...change };
    this.create({ name: `My ${this.kind}`, design, view: { ...this.view.value, ...view } });
  }
}
