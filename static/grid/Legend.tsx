import { formatNumber } from "../ui/format";
import { theme } from "../ui/theme";
import { cssOf, PALETTES } from "./palette";
import { colourScale, extentOf } from "./scale";
import type { Scene } from "./scene";

const STOPS = 24;

/** The colour scale, and a key to each other marking that the scene holds. */
export function Legend({ scene }: { scene: Scene }) {
  const { range, title, field, known, changed, suboptimal } = scene;
  const [low, high] = range;
  const palette = PALETTES[theme.value];
  const colourOf = colourScale(range, palette);
  const stops = Array.from({ length: STOPS + 1 }, (_, stop) => cssOf(colourOf(low + ((high - low) * stop) / STOPS)));
  const [least, most] = extentOf(scene.q ?? field ?? []) ?? range;
  const slack = (high - low) / 100;
  const key = (shown: unknown, kind: string, text: string, background?: string) =>
    Boolean(shown) && (
      <span class="legend-key">
        <span class={`legend-${kind}`} style={{ background }} /> {text}
      </span>
    );
  return (
    <div class="legend">
      {key(known?.includes(0), "hatch", "no value yet")}
      {key(field?.includes(-Infinity), "patch", "−∞: loses for ever", palette.boundlessLoss)}
      {key(field?.includes(Infinity), "patch", "∞: gains for ever", palette.boundlessGain)}
      {key(changed?.includes(1), "arrow", "changed", palette.lit)}
      {key(suboptimal, "wrong", "not optimal")}
      <span class="legend-key">
        <span class="visually-hidden">{title} run from</span>
        {least < low - slack && "≤ "}
        {formatNumber(low, 3)}
        <span class="legend-ramp" style={{ background: `linear-gradient(to right, ${stops.join(",")})` }}>
          {low < 0 && high > 0 && <span class="legend-zero" style={{ left: `${(100 * low) / (low - high)}%` }} />}
          <span class="visually-hidden">to</span>
        </span>
        {most > high + slack && "≥ "}
        {formatNumber(high, 3)}
      </span>
    </div>
  );
}
