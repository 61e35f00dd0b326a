import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { AlgorithmInfo, Moment, Snapshot, Unit } from "../../api/types";
import { unitName } from "../../session/catalogue";
import { type Player, SPEEDS } from "../../session/player";
import { Select, Slider } from "../../ui/fields";
import { capitalise, formatCount, formatQuantity } from "../../ui/format";
import { Icon, IconButton } from "../../ui/Icon";
import { setter } from "../../ui/signals";
import { MomentBox } from "./MomentBox";

interface Props {
  player: Player;
  entry: AlgorithmInfo;
  /** The one unit in which the runs are kept level, if it is not the user's to step by another. */
  alignment?: Unit;
}

/** Reset, back, Play, step and skip. */
function PlayButtons({ player, entry }: Props) {
  const moving = player.playing.value || player.working.value;
  const unit = unitName(entry, player.unit.value);
  // Not `disabled` at the ends, which would throw away the keyboard's focus.
  const atStart = !player.snapshot.value?.clock.update;
  const atEnd = player.done.value || !player.ready.value;
  return (
    <div class="bar play-buttons">
      <IconButton icon="first" label="Reset" shortcut="Home" aria-disabled={atStart} onClick={() => player.reset()} />
      <IconButton
        icon="back"
        label={`Back one ${unit}`}
        shortcut="←"
        aria-disabled={atStart}
        onClick={() => player.back()}
      />
      <button type="button" class="primary play" title="Space" onClick={() => player.toggle()}>
        <Icon name={moving ? "pause" : "play"} />
        {moving ? "Pause" : "Play"}
      </button>
      <IconButton
        icon="step"
        label={`Forward one ${unit}`}
        shortcut="→"
        aria-disabled={atEnd}
        onClick={() => player.step()}
      />
      <IconButton
        icon="last"
        label="Skip to the end"
        shortcut="End"
        aria-disabled={atEnd}
        onClick={() => player.finish()}
      />
    </div>
  );
}

const ACTIVITIES: Record<string, string> = { playing: "", returns: "returns flowing back" };

/** What the run is doing or how it ended, then how much work it has done. */
function detailOf(
  { status, activity, clock, partway }: Snapshot,
  entry: AlgorithmInfo,
): [doing: string, tally: string] {
  const unit = entry.learns ? "step" : entry.units.includes("sweep") ? "sweep" : "update";
  const named = ACTIVITIES[activity ?? ""] ?? activity;
  const doing = status === "running" ? named || (partway ? "under way" : "") : status;
  const tally = clock[unit] && entry.units.length > 1 ? formatQuantity(clock[unit], unit) : "";
  return [doing, doing && tally ? ` · ${tally}` : tally];
}

/** The units that every run counts. Policy iteration makes no sweeps while it solves each evaluation directly. */
const unitsOf = ({ player, entry }: Props) =>
  entry.units.filter((unit) =>
    player.sessions.value.every(({ snapshot }) => snapshot.value?.units.includes(unit) ?? true),
  );

/** The sign of a move that takes a while. */
function Working({ player }: Pick<Props, "player">) {
  const share = player.working.value?.share;
  if (share === undefined) return <span class="working">working…</span>;
  return (
    <span class="working">
      <span class="tally">working… </span>
      {Math.floor(100 * share)}%
    </span>
  );
}

/** The present moment in words, over a slider that goes anywhere in the run. */
function Scrubber({ player, entry, alignment }: Props) {
  const unit = alignment ?? "iteration";
  const sessions = player.sessions.value;
  const snapshot = player.loading.value ? null : player.foremost(unit)?.snapshot.value;
  const level = player.frame.value?.at;
  const count = snapshot && alignment && level?.unit === unit ? level.count : (snapshot?.clock[unit] ?? 0);
  const [held, setHeld] = useState<{ count: number; horizon: number } | null>(null);
  const max = held?.horizon ?? player.horizon(unit);
  async function scrub(count: number) {
    // The thumb and its scale hold still until the server has caught up.
    const mine = { count, horizon: max };
    setHeld(mine);
    await player.seek({ unit, count });
    setHeld((now) => (now === mine ? null : now));
  }

  // The one that the latest update belongs to, as its explanation numbers it.
  const earlier = sessions[0]?.earlier.value ?? 0;
  const current = earlier + count + Number(!alignment && Boolean(snapshot?.partway));
  const goTo = (to: Moment) =>
    player.seek(to.unit === "iteration" ? { ...to, count: Math.max(to.count - earlier, 0) } : to);
  const stepwise = entry.units.length > 1;
  const counted = `${capitalise(unitName(entry, unit))} ${player.loading.value ? "…" : formatCount(current)}`;
  const moment = stepwise ? counted : count ? "Solved" : "Not solved";
  const units = alignment ? [alignment] : unitsOf({ player, entry }).toReversed();
  const names = units.map((each): [string, Unit] => [unitName(entry, each), each]);
  // Of several runs, each has its own activity and its own count of steps.
  const length = snapshot && alignment && sessions.every(({ logs }) => logs.end) ? `of ${formatCount(max)}` : "";
  const shared = !snapshot && player.busy.value ? "preparing…" : length;
  const [doing, tally] = snapshot && sessions.length === 1 ? detailOf(snapshot, entry) : [shared, ""];
  return (
    <div class="scrubber">
      <p
        class="bar spread moment"
        aria-busy={player.busy}
        data-update={snapshot?.clock.update}
        data-status={snapshot?.status}
      >
        {stepwise ? <MomentBox text={moment} count={current} names={names} onGo={goTo} /> : <strong>{moment}</strong>}
        {player.working.value ? (
          <Working player={player} />
        ) : (
          <span>
            {doing}
            <span class="tally">{tally}</span>
          </span>
        )}
      </p>
      <Slider aria-label="Timeline" aria-valuetext={moment} max={max} value={held?.count ?? count} onChange={scrub} />
      <span class="visually-hidden" role="status">
        {!player.playing.value && !player.working.value && snapshot && `${moment} ${doing}${tally}`}
      </span>
    </div>
  );
}

function Speed({ player }: Pick<Props, "player">) {
  const speed = player.speed.value;
  const rate = speed === Infinity ? "Full speed" : `${formatCount(speed)} a second`;
  return (
    <div class="speed small-print">
      <span aria-hidden="true">{rate}</span>
      <Slider
        aria-label="Speed"
        aria-valuetext={rate}
        max={SPEEDS.length - 1}
        value={SPEEDS.findIndex((notch) => notch >= speed)}
        onChange={(notch) => {
          player.speed.value = SPEEDS[notch];
        }}
      />
    </div>
  );
}

/** How much one step is. */
function StepSize({ player, entry }: Props) {
  const units = unitsOf({ player, entry });
  const counted = units.includes(player.unit.value);
  useLayoutEffect(() => {
    if (!counted && player.unit.value === "sweep") player.unit.value = "phase";
  }, [counted]);
  return (
    <Select
      aria-label="Step by"
      class="quiet"
      value={player.unit.value}
      options={Object.fromEntries(units.map((unit) => [unit, `By ${unitName(entry, unit)}`]))}
      onChange={setter(player.unit)}
    />
  );
}

/** `children` take the place of the choice of how much one step is. */
export function Transport({ children, ...props }: Props & { children?: ComponentChildren }) {
  return (
    <div class="transport">
      <PlayButtons {...props} />
      <Scrubber {...props} />
      {props.entry.units.length > 1 && (
        <div class="bar pace">
          {children ?? <StepSize {...props} />}
          <Speed {...props} />
        </div>
      )}
    </div>
  );
}
