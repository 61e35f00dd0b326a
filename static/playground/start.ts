// Opening the playground from a link, the saved drawing or the first preset, and keeping the drawing saved.
import { effect, untracked } from "@preact/signals";
import { messageOf } from "../api/http";
import type { World } from "../api/types";
import { viewFor } from "../grid/scene";
import { Lab } from "../lab/lab";
import { checkSaved, drawable, type Saved } from "../lab/saved";
import type { Catalogue } from "../run/catalogue";
import { decodeLink } from "../run/link";
import { Stored } from "../ui/storage";

function openingExample(catalogue: Catalogue): Saved {
  const [{ title, world, algorithm }] = catalogue.presets;
  return { title, run: catalogue.complete({ world, algorithm }), view: viewFor(catalogue.entry(algorithm.name)) };
}

/** An embedded playground neither reads nor writes the visitor's drawing. */
export async function startLab(catalogue: Catalogue, embedded: boolean): Promise<Lab> {
  const drawing = embedded ? null : new Stored<Saved>("drawing", 1);
  const check = (saved: Saved) => checkSaved(saved, catalogue);
  const lab = new Lab(catalogue, drawing?.read(check) ?? openingExample(catalogue));

  async function followLink() {
    if (location.hash.length <= 1) return;
    try {
      lab.restore(await decodeLink(location.hash.slice(1), check));
    } catch (error) {
      lab.problem.value = `${messageOf(error)}${embedded ? "" : " Your own drawing is unchanged."}`;
    }
  }
  await followLink();
  addEventListener("hashchange", followLink);
  if (!drawing) return lab;

  function save() {
    if (drawing?.write(lab.saved)) return;
    lab.problem.value =
      "This browser's storage is full or blocked, so a reload would lose the drawing. Keep it with Share.";
  }
  // Looking at a link leaves the saved drawing alone. Changing it makes it the user's own, and the link out of date.
  lab.onChange = () => {
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    save();
  };
  const drawn = new Stored<World>("drawn", 1);
  const earlier = drawn.read((world) => (drawable(world) ? world : null));
  lab.drawn.value = earlier;
  lab.drawn.subscribe((world) => world && world !== earlier && drawn.write(world));

  let shown = lab.view.value;
  effect(() => {
    if (lab.view.value !== shown && !location.hash) untracked(save);
    shown = lab.view.value;
  });
  return lab;
}
