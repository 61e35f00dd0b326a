import { useEffect, useMemo, useState } from "preact/hooks";
import type { Entry, Inspection, Moment, Snapshot } from "../api/types";
import type { Session } from "../run/session";
import { Chart } from "../ui/Chart";
import { formatCount, formatNumber } from "../ui/format";
import { Prose, Tex } from "../ui/Tex";
import { cellName } from "../world/terrain";
import { BackupTree } from "./BackupTree";
import { ActionLabel, Num, type Setting } from "./parts";
import { SampleSum } from "./SampleSum";

interface Props extends Setting {
  session: Session;
  entry: Entry;
  state: number;
  /** Holds back the arithmetic while frames come too fast to read; see `Player.racing`. */
  racing?: boolean;
  /** Makes the cell's history, and the link to its update, go to that moment. */
  onSeek?: (at: Moment) => void;
}

interface Answer {
  snapshot: Snapshot;
  action?: number;
  inspection: Inspection;
}

/** Why a cell has its value: the update that produced it, its action values and its history. */
export function Inspector({ session, entry, state, racing, onSeek, ...setting }: Props) {
  const snapshot = session.snapshot.value;
  const [picked, setPicked] = useState<{ state: number; action?: number }>({ state });
  const action = picked.state === state && entry.table === "q" ? picked.action : undefined;
  const [answer, setAnswer] = useState<Answer | null>(null);

  useEffect(() => {
    if (!snapshot || racing) return;
    void session.explain(state, action).then((inspection) => {
      // Replies come in order, so the snapshot on show is the one that this explains.
      const explained = session.snapshot.peek();
      if (inspection && explained) setAnswer({ snapshot: explained, action, inspection });
    });
  }, [session, snapshot, state, action, racing]);
  useEffect(() => () => setting.onPoint?.([]), [state, snapshot === null, racing]);

  const value = snapshot?.tables.known?.[state] === 0 ? Number.NaN : (snapshot?.tables.values?.[state] ?? Number.NaN);
  const inspection = snapshot && !racing ? answer?.inspection : undefined;
  const current = answer?.snapshot === snapshot && inspection?.state === state && answer.action === action;
  return (
    <div class="inspector">
      <h2>
        Cell {cellName(setting.terrain, state)}
        {!Number.isNaN(value) && <Num name="cell" value={value} />}
      </h2>
      {racing && (
        <>
          <Tex tex={entry.equation} display />
          <p class="muted">Pause, or slow down, to see the arithmetic.</p>
        </>
      )}
      {inspection && (
        <div class="explanation" aria-busy={!current}>
          <Arithmetic inspection={inspection} setting={setting} entry={entry} onSeek={onSeek} />
          <ActionValues
            inspection={inspection}
            setting={setting}
            onPick={entry.table === "q" ? (next) => setPicked({ state, action: next }) : undefined}
          />
          <History inspection={inspection} entry={entry} onSeek={onSeek} />
        </div>
      )}
    </div>
  );
}

interface PartProps {
  inspection: Inspection;
  setting: Setting;
  entry: Entry;
  onSeek?: (at: Moment) => void;
}

function Arithmetic({ inspection: { explanation }, setting, entry, onSeek }: PartProps) {
  const text = <Prose text={explanation.text} />;
  if (explanation.kind === "plain") return <p class="story">{text}</p>;
  const { equation, update, iteration } = explanation;
  return (
    <>
      <p class="story">
        {text}{" "}
        {onSeek && entry.units.length > 0 && (
          <button
            type="button"
            class="link"
            title={`Update ${formatCount(update)}, in ${entry.iteration} ${formatCount(iteration)}`}
            onClick={() => onSeek({ unit: "update", count: update })}
          >
            Go to this update
          </button>
        )}
      </p>
      <Tex tex={equation} display />
      {explanation.kind === "backup" ? (
        <BackupTree backup={explanation} setting={setting} />
      ) : (
        <SampleSum sample={explanation} setting={setting} />
      )}
    </>
  );
}

function ActionValues(props: Pick<PartProps, "inspection" | "setting"> & { onPick?: (action: number) => void }) {
  const { q, probabilities, explanation } = props.inspection;
  if (!q) return null;
  const explained = explanation.kind === "sample" ? explanation.action : null;
  return (
    <table class="action-values">
      <thead>
        <tr>
          <th scope="col">Action</th>
          <th scope="col">Value now</th>
          {probabilities && <th scope="col">Probability</th>}
        </tr>
      </thead>
      <tbody>
        {props.setting.terrain.world.actions.slice(0, q.length).map((action, index) => (
          <tr key={action} aria-current={index === explained}>
            <th scope="row">
              {props.onPick ? (
                <button
                  type="button"
                  class="term"
                  title="Explain this action's value"
                  onClick={() => props.onPick?.(index)}
                >
                  <ActionLabel action={action} />
                </button>
              ) : (
                <ActionLabel action={action} />
              )}
            </th>
            <td>
              <Num value={q[index]} />
            </td>
            {probabilities && (
              <td>
                {formatNumber(probabilities[index], 3)}
                <span class="share" style={{ "--share": probabilities[index] }} />
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function History({ inspection: { history }, entry, onSeek }: Omit<PartProps, "setting">) {
  const series = useMemo(() => {
    // Of several points within one iteration, the last stands for it.
    const points = new Map(history.iterations.map((iteration, index) => [iteration, history.values[index]]));
    const y = [...points.values()].map((value) => (value === null ? null : Number(value)));
    return [{ label: "Value", x: [...points.keys()], y }];
  }, [history]);
  if (series[0].x.length < 2) return null;
  return (
    <>
      <h3>Value by {entry.iteration}</h3>
      <div class="history">
        <Chart
          label={`This cell's value by ${entry.iteration}`}
          series={series}
          xName={entry.iteration}
          xMax={0}
          onPick={onSeek && ((count) => onSeek({ unit: "iteration", count }))}
        />
      </div>
    </>
  );
}
