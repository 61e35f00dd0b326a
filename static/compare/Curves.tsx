import { useMemo } from "preact/hooks";
import { letterOf } from "../lineup/lineup";
import { LineKey } from "../lineup/parts";
import { thin } from "../run/logs";
import { Session } from "../run/session";
import { useCurve } from "../timeline/curves";
import { Chart } from "../ui/Chart";
import { TabsOrSelect } from "../ui/fields";
import { formatCount } from "../ui/format";
import { useThrottled } from "../ui/hooks";
import type { Comparison } from "./comparison";
import { horizonOf } from "./Timeline";

/** Stands in for a run that is not there. It never connects. */
const ABSENT = new Session();
/** Single episodes are so noisy that overlaid curves would hide each other. */
const NOISY = ["returns", "lengths"] as const;
const SMOOTH_POINTS = 25;

/** One curve of every run, overlaid. A click goes to that moment. */
export function Curves({ comparison }: { comparison: Comparison }) {
  const { player, desk } = comparison;
  const { name, title, log } = comparison.curve.value;
  const sessions = player.sessions.value;
  const [a, b, c, d] = [0, 1, 2, 3].map((index) => sessions[index] ?? ABSENT);
  const measured = [useCurve(a, name), useCurve(b, name), useCurve(c, name), useCurve(d, name)];
  const frame = player.frame.value;
  const align = comparison.align.value;
  const noun = comparison.noun.value;
  const noisy = NOISY.find((log) => log === name);

  const series = useMemo(
    () =>
      (frame ? sessions : []).map(({ logs: { columns } }, index) => {
        const curve = measured[index];
        const { x, y, stretch } = noisy && curve.x.length ? thin(columns[noisy] ?? [], SMOOTH_POINTS) : curve;
        const placed = align === "step" ? x.map((iteration) => columns.work?.[iteration - 1] ?? 0) : x;
        return { label: letterOf(index), x: placed, y, stretch };
      }),
    [!frame, sessions, align, ...measured],
  );
  const stretches = [...new Set(series.map(({ stretch }) => stretch).filter((stretch) => stretch > 1))];
  const example = desk.example.value;
  const { rows, columns } = comparison.terrain.value;
  // Two wide grids stand side by side, and leave height to spare.
  const shallow = sessions.length === 2 && rows > 2 && columns >= 3 * rows;
  return (
    <div class="curves">
      <div class="curves-head">
        <TabsOrSelect
          label="Curve"
          value={name}
          options={Object.fromEntries(comparison.curves.value.map((curve) => [curve.name, curve.title]))}
          onChange={(curve) => desk.look({ curve })}
        />
        <p class="row muted">
          {sessions.map((_, index) => (
            <span key={index}>
              <LineKey index={index} /> {letterOf(index)}
            </span>
          ))}
          <span>
            by {noun}
            {stretches.length > 0 && `, in means of ${stretches.map(formatCount).join(" or ")}`}
          </span>
        </p>
      </div>
      <div class={shallow ? "curves-chart tall" : "curves-chart"}>
        <Chart
          label={`${title} of each run, by ${noun}`}
          series={series}
          xName={noun}
          log={log}
          xMax={horizonOf(comparison)}
          yRange={example?.view.curve === name ? example.limits : undefined}
          marker={useThrottled(frame?.unit === align ? frame.count : undefined, 60)}
          onPick={(count) => player.goTo(count)}
        />
      </div>
    </div>
  );
}
