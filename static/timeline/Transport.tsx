import { useState } from "preact/hooks";
import type { Entry, Snapshot } from "../api/types";
import { unitName } from "../run/catalogue";
import { type Player, SPEEDS } from "../run/player";
import { Select } from "../ui/fields";
import { capitalise, formatCount } from "../ui/format";
import { Icon, IconButton } from "../ui/Icon";

interface Props {
  player: Player;
  entry: Entry;
}

/** Reset, back, Play, step and skip. */
export function PlayButtons({ player, entry }: Props) {
  const moving = player.playing.value || player.searching.value;
  const unit = unitName(entry, player.unit.value);
  // Not `disabled` at the ends, which would throw away the keyboard's focus.
  const atStart = !player.snapshot.value?.clock.update;
  const atEnd = player.done.value || !player.ready.value;
  return (
    <div class="play-buttons">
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

/** The last iteration to show on a time axis: the run's end if known, else a round number beyond what was reached. */
export function horizonOf(player: Player): number {
  const horizons = player.sessions.value.map(({ logs, snapshot }) => {
    const open = 20 * 2 ** Math.max(0, Math.ceil(Math.log2((logs.reached + 1) / 20)));
    const planned = snapshot.value?.total;
    return logs.end ?? planned ?? open;
  });
  return Math.max(1, ...horizons);
}

function detailOf({ status, activity, clock }: Snapshot, entry: Entry): string {
  const finer = entry.units.filter((unit) => unit === "sweep" || unit === (entry.learns ? "step" : "update"));
  const counts = finer.map((unit) => `${formatCount(clock[unit])} ${unit}${clock[unit] === 1 ? "" : "s"}`);
  return [status === "running" ? activity : status, counts.at(-1)].filter(Boolean).join(" · ");
}

/** The present moment in words, over a slider that goes anywhere in the run. */
export function Scrubber({ player, entry }: Props) {
  const snapshot = player.snapshot.value;
  const [held, setHeld] = useState<{ count: number; horizon: number } | null>(null);
  const count = snapshot?.clock.iteration ?? 0;
  const horizon = held?.horizon ?? horizonOf(player);
  const moment = `${capitalise(entry.iteration)} ${formatCount(count)}`;
  async function scrub(to: number) {
    // The thumb and its scale hold still until the server has caught up.
    const mine = { count: to, horizon };
    setHeld(mine);
    await player.seek({ unit: "iteration", count: to });
    setHeld((now) => (now === mine ? null : now));
  }
  return (
    <div class="scrubber">
      <p class="moment" aria-busy={player.busy} data-update={snapshot?.clock.update} data-status={snapshot?.status}>
        <strong>{moment}</strong>
        <span>{snapshot && detailOf(snapshot, entry)}</span>
      </p>
      <input
        type="range"
        aria-label="Timeline"
        aria-valuetext={moment}
        min={0}
        max={horizon}
        value={held?.count ?? count}
        onInput={(event) => scrub(event.currentTarget.valueAsNumber)}
      />
      <span class="visually-hidden" role="status">
        {snapshot && !player.playing.value && `${moment}, ${detailOf(snapshot, entry)}`}
      </span>
    </div>
  );
}

/** How much one step is, and how many of them Play takes a second. */
export function Pace({ player, entry }: Props) {
  const speed = player.speed.value;
  const rate = speed === Infinity ? "Full speed" : `${formatCount(speed)} a second`;
  return (
    <div class="pace">
      <Select
        aria-label="Step by"
        class="quiet"
        value={player.unit.value}
        options={Object.fromEntries(entry.units.map((unit) => [unit, `By ${unitName(entry, unit)}`]))}
        onChange={(unit) => {
          player.unit.value = unit;
        }}
      />
      <div class="speed">
        <span aria-hidden="true">{rate}</span>
        <input
          type="range"
          aria-label="Speed"
          aria-valuetext={rate}
          min={0}
          max={SPEEDS.length - 1}
          value={SPEEDS.findIndex((notch) => notch >= speed)}
          onInput={(event) => {
            player.speed.value = SPEEDS[event.currentTarget.valueAsNumber];
          }}
        />
      </div>
    </div>
  );
}

export function Transport(props: Props) {
  return (
    <div class="transport">
      <PlayButtons {...props} />
      <Scrubber {...props} />
      <Pace {...props} />
    </div>
  );
}
