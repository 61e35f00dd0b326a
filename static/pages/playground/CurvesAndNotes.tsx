import { useState } from "preact/hooks";
import { curveOnShow } from "../../components/timeline/curves";
import { RunChart } from "../../components/timeline/RunChart";
import { tableIn } from "../../state/given";
import type { Store } from "../../state/store";
import { TabsOrSelect } from "../../ui/fields";
import { formatQuantity } from "../../ui/format";
import { useThrottled } from "../../ui/hooks";
import { IconButton } from "../../ui/Icon";
import { withCode } from "../../ui/Notice";
import type { GivenPart } from "./given/Given";

interface Props {
  store: Store;
  /** Opens what was given, if the page has an editor. */
  onType?: (part: GivenPart) => void;
}

/** The strip under the grid: a curve of the run, and what the solver has to say about it. */
export function CurvesAndNotes({ store, stacked, onType }: Props & { stacked: boolean }) {
  const entry = store.entry.value;
  const [open, setOpen] = useState(true);
  // An excerpt knows nothing of the episodes before it.
  const curves = store.session.earlier.value ? [] : entry.curves;
  const curve = curveOnShow(curves, store.curve.value, store.gridworld.value);
  const foldable = curve && !stacked;
  return (
    <div class="progress">
      {curve && (
        <div class="bar progress-head">
          <TabsOrSelect
            label="Curve"
            value={curve.name}
            options={Object.fromEntries(entry.curves.map(({ name, title }) => [name, title]))}
            onChange={(name) => {
              store.showCurve(name);
              setOpen(true);
            }}
          />
          {foldable && (
            <IconButton icon="down" label="Curves and notes" aria-expanded={open} onClick={() => setOpen(!open)} />
          )}
        </div>
      )}
      {(open || !foldable) && (
        <div class="progress-body">
          {curve && (
            <RunChart
              session={store.session}
              player={store.player}
              entry={entry}
              world={store.title.value}
              curve={curve}
            />
          )}
          <Notes store={store} onType={onType} />
        </div>
      )}
    </div>
  );
}

const plural = (count: number, noun: string) => (count ? [formatQuantity(count, noun)] : []);

function Notes({ store, onType }: Props) {
  const latest = store.session.snapshot.value?.notes ?? [];
  const notes = useThrottled(latest, store.player.tooFast.value ? 1000 : 0);
  const { edits, drive, experience, algorithm } = store.run.value;
  const moments = new Set(edits.map(({ at }) => `${at.unit} ${at.count}`));
  const interventions = [...plural(moments.size, "mid-run edit"), ...plural(drive.length, "driven step")];
  const given = [...plural(experience.length, "given episode"), ...(tableIn(algorithm) ? ["a starting table"] : [])];
  if (notes.length + interventions.length + given.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, which the keyboard must be able to do
    <ul class="notes remarks" aria-label="Notes" tabIndex={0}>
      {given.length > 0 && (
        <li>
          This run has {given.join(" and ")}.{" "}
          {onType && (
            <button type="button" class="link" onClick={() => onType(experience.length > 0 ? "episodes" : "table")}>
              See what is given
            </button>
          )}
        </li>
      )}
      {interventions.length > 0 && (
        <li>
          This run holds {interventions.join(" and ")}.{" "}
          <button type="button" class="link" onClick={() => store.editor.forgetInterventions()}>
            Start afresh
          </button>
        </li>
      )}
      {notes.map((note) => (
        <li key={note}>{withCode(note)}</li>
      ))}
    </ul>
  );
}
