import { formatNumber } from "../ui/format";
import { theme } from "../ui/theme";
import { cssOf, PALETTES } from "./palette";
import { colourScale } from "./scale";
import type { Scene } from "./scene";

const STOPS = 24;

export function Legend({ scene: { range, title, known, suboptimal } }: { scene: Scene }) {
  const [low, high] = range;
  const colourOf = colourScale(range, PALETTES[theme.value]);
  const stops = Array.from({ length: STOPS + 1 }, (_, stop) => cssOf(colourOf(low + ((high - low) * stop) / STOPS)));
  return (
    <div class="legend">
      {known?.includes(0) && (
        <span class="legend-key">
          <span class="legend-hatch" /> no value yet
        </span>
      )}
      {suboptimal && (
        <span class="legend-key">
          <span class="legend-wrong">×</span> not optimal
        </span>
      )}
      <span class="legend-key">
        <span class="visually-hidden">{title} run from</span>
        {formatNumber(low, 3)}
        <span class="legend-ramp" style={{ background: `linear-gradient(to right, ${stops.join(",")})` }}>
          {low < 0 && high > 0 && <span class="legend-zero" style={{ left: `${(100 * low) / (low - high)}%` }} />}
          <span class="visually-hidden">to</span>
        </span>
        {formatNumber(high, 3)}
      </span>
    </div>
  );
}
