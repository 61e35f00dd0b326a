import { mix, type Palette, type Pixel, pixelOf } from "./palette";

/** The values that a colour scale spans. Those beyond it take the colour of its ends. */
export type Range = [low: number, high: number];

const SHADES = 128;

/** The span of the finite numbers, or null if there are none. */
export function extentOf(values: ArrayLike<number>): Range | null {
  let low = Infinity;
  let high = -Infinity;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (!Number.isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low <= high ? [low, high] : null;
}

/** One range that covers them all, for panels that share a scale. */
export const unionOf = (ranges: (Range | null)[]) => extentOf(ranges.flatMap((range) => range ?? []));

/** Widens an extent to round ends, and to zero if that is near. */
export function roundRange(extent: Range | null): Range {
  if (!extent || (extent[0] === 0 && extent[1] === 0)) return [-1, 1];
  let [low, high] = extent;
  if (low > 0 && (low < high / 3 || high - low < high / 100)) low = 0;
  if (high < 0 && (high > low / 3 || high - low < -low / 100)) high = 0;
  const step = 10 ** Math.floor(Math.log10((high - low) / 4));
  return [Math.floor(low / step + 1e-6) * step, Math.ceil(high / step - 1e-6) * step];
}

const ramps = new WeakMap<string[], Uint32Array>();

function rampOf(stops: string[]): Uint32Array {
  const ramp =
    ramps.get(stops) ??
    Uint32Array.from({ length: SHADES + 1 }, (_, shade) => {
      const position = (shade / SHADES) * (stops.length - 1);
      const stop = Math.min(Math.floor(position), stops.length - 2);
      return mix(pixelOf(stops[stop]), pixelOf(stops[stop + 1]), position - stop);
    });
  ramps.set(stops, ramp);
  return ramp;
}

/** Value to colour: diverging about zero if the range holds both signs, else sequential. */
export function colourScale([low, high]: Range, palette: Palette): (value: number) => Pixel {
  const gain = rampOf(palette.gain);
  const loss = rampOf(palette.loss);
  const origin = low > 0 ? low : high < 0 ? high : 0;
  const shadesPerUnit = SHADES / Math.max(high - origin, origin - low);
  const [boundlessGain, boundlessLoss] = [palette.boundlessGain, palette.boundlessLoss].map(pixelOf);
  return (value) => {
    if (value === Infinity) return boundlessGain;
    if (value === -Infinity) return boundlessLoss;
    // A value of the other sign than the whole range still shows its sign; a smaller one of the same sign is palest.
    const distance = value > 0 ? value - Math.max(origin, 0) : Math.min(origin, 0) - value;
    const shade = Math.min(Math.max(distance * shadesPerUnit + 0.5, 0), SHADES) | 0;
    return (value > 0 || (value === 0 && high > 0) ? gain : loss)[shade];
  };
}
