import { useEffect, useMemo, useState } from "preact/hooks";
import type { AlgorithmInfo, Inspection, Moment, Snapshot } from "../../api/types";
import type { Session } from "../../session/session";
import { fits, nounOf, stateName } from "../../space/space";
import { Chart } from "../../ui/charts/Chart";
import { capitalise, formatCount, polish } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { Prose, Tex } from "../../ui/Tex";
import { ActionValues } from "./ActionValues";
import { BackupTree } from "./BackupTree";
import { Num, type StateContext } from "./parts";
import { SampleSum } from "./SampleSum";

interface Props extends StateContext {
  session: Session;
  entry: AlgorithmInfo;
  state: number;
  /** Holds back the arithmetic while frames come too fast to read; see `Player.tooFast`. */
  tooFast?: boolean;
  /** Explains the cell's latest update, rather than the one behind its best action. */
  latest?: boolean;
  /** Adds a button that closes it. */
  onClose?: () => void;
  /** Makes the cell's history, and the link to its update, go to that moment. */
  onSeek?: (at: Moment) => void;
}

interface Answer {
  snapshot: Snapshot;
  action?: number | "latest";
  inspection: Inspection;
}

/** Why a cell has its value: the update that produced it, its action values and its history. */
export function Inspector({ session, entry, state, tooFast, latest, onClose, onSeek, ...context }: Props) {
  const snapshot = session.snapshot.value;
  const [picked, setPicked] = useState<{ state: number; action: number; snapshot: Snapshot | null } | null>(null);
  const asked = picked?.state === state && (!latest || picked.snapshot === snapshot) ? picked.action : undefined;
  const action = entry.table === "q" ? (asked ?? (latest ? "latest" : undefined)) : undefined;
  const [answer, setAnswer] = useState<Answer | null>(null);

  useEffect(() => {
    if (!snapshot || tooFast) return;
    void session.explain(state, action).then((inspection) => {
      // Replies come in order, so the snapshot on show is the one that this explains.
      const explained = session.snapshot.peek();
      if (inspection && explained) setAnswer({ snapshot: explained, action, inspection });
    });
  }, [session, snapshot, state, action, tooFast]);
  useEffect(() => () => context.onPoint?.([]), [state, snapshot === null, tooFast]);

  const value = snapshot?.tables.known?.[state] === 0 ? Number.NaN : (snapshot?.tables.values?.[state] ?? Number.NaN);
  // The last answer stays up until the next arrives, unless it speaks of another world's cells or actions.
  const { space } = context;
  const noun = nounOf(space);
  const inspection = snapshot && !tooFast && fits(space, answer?.snapshot) ? answer?.inspection : undefined;
  const current = answer?.snapshot === snapshot && inspection?.state === state && answer.action === action;
  const name = stateName(space, state);
  const made = inspection?.explanation;
  const earlier = session.earlier.value;
  return (
    <div class="stack inspector">
      <div class="bar inspector-head">
        <h2>
          {space.axes.length > 0 && !space.gridworld
            ? capitalise(name)
            : `${space.gridworld ? "Cell" : "State"} ${name}`}{" "}
          {!Number.isNaN(value) && <Num name="cell" value={value} />}
        </h2>
        {onSeek && made && made.kind !== "plain" && entry.units.length > 1 && (
          <button
            type="button"
            class="link"
            title={`Update ${formatCount(made.update)}, in ${entry.iteration} ${formatCount(earlier + made.iteration)}`}
            onClick={() => onSeek({ unit: "update", count: made.update })}
          >
            Go to this update
          </button>
        )}
        {onClose && <IconButton icon="close" label={`Choose no ${noun}`} onClick={onClose} />}
      </div>
      {tooFast && (
        <>
          <Tex tex={entry.equation} display />
          <p class="muted">Pause, or slow down, to see the arithmetic.</p>
        </>
      )}
      {inspection && (
        <div class="stack explanation" aria-busy={!current}>
          <Arithmetic inspection={inspection} entry={entry} context={context} earlier={earlier} />
          <ActionValues
            inspection={inspection}
            entry={entry}
            context={context}
            onPick={entry.table === "q" ? (next) => setPicked({ state, action: next, snapshot }) : undefined}
          />
          {entry.units.length > 1 && inspection.value !== null && !earlier && (
            <History inspection={inspection} entry={entry} onSeek={onSeek} />
          )}
        </div>
      )}
    </div>
  );
}

interface PartProps {
  inspection: Inspection;
  context: StateContext;
  entry: AlgorithmInfo;
  onSeek?: (at: Moment) => void;
}

function Arithmetic({
  inspection: { explanation },
  entry,
  context,
  earlier,
}: Omit<PartProps, "onSeek"> & { earlier: number }) {
  // A sample's own text numbers its episode, except in an excerpt.
  const numbered = explanation.kind === "backup" ? entry.units.length > 1 : earlier > 0;
  return (
    <>
      <p class="story">
        {explanation.kind !== "plain" && numbered && (
          <strong>
            {capitalise(entry.iteration)} {formatCount(earlier + explanation.iteration)}.{" "}
          </strong>
        )}
        <Prose text={polish(explanation.text)} />
      </p>
      {explanation.kind !== "plain" && <Tex tex={explanation.equation} display />}
      {explanation.kind === "backup" && <BackupTree backup={explanation} context={context} />}
      {explanation.kind === "sample" && <SampleSum sample={explanation} context={context} />}
    </>
  );
}

function History({ inspection: { history }, entry, onSeek }: Omit<PartProps, "context">) {
  const series = useMemo(() => {
    // Of several points within one iteration, the last stands for it.
    const points = new Map(history.iterations.map((iteration, index) => [iteration, history.values[index]]));
    const y = [...points.values()].map((value) => (value === null ? null : Number(value)));
    return [{ label: "Value", x: [...points.keys()], y }];
  }, [history]);
  if (series[0].x.length < 2) return null;
  return (
    <div>
      <h3>Its value by {entry.iteration}</h3>
      <div class="history">
        <Chart
          label={`Its value by ${entry.iteration}`}
          series={series}
          xName={entry.iteration}
          xMax={0}
          onPick={onSeek && ((count) => onSeek({ unit: "iteration", count }))}
        />
      </div>
    </div>
  );
}
