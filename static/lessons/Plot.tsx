import { useRef } from "preact/hooks";
import { extentOf, type Range } from "../run/range";
import { formatNumber } from "../ui/format";
import { useSize } from "../ui/hooks";
import type { Layer, PlotPart } from "./parts";

const MARGIN = { left: 48, right: 14, top: 8, bottom: 22 };

type Scale = (value: number) => number;

const scaleOf =
  ([low, high]: Range, from: number, to: number): Scale =>
  (value) =>
    Math.round(10 * (from + ((value - low) / (high - low || 1)) * (to - from))) / 10;

/** At most about `room` round numbers within the range. */
function ticksOf([low, high]: Range, room: number): number[] {
  const least = (high - low || 1) / Math.max(room, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((lead) => lead * power >= least) ?? 10);
  const first = Math.ceil(low / step - 1e-6);
  return Array.from({ length: Math.floor(high / step + 1e-6) - first + 1 }, (_, index) => (first + index) * step);
}

function pathOf({ x, y, style }: Layer, across: Scale, up: Scale): string {
  const points = y.map((height, index) => `${across(x[index])},${up(height ?? 0)}`);
  if (style === "dots") return points.map((point) => `M${point}h0`).join("");
  if (style === "bars")
    return points.map((point, index) => `M${point}H${across(x[index + 1]) - 1}V${up(0)}H${across(x[index])}z`).join("");
  return `M${points.join("L")}${style === "area" ? `V${up(0)}H${across(x[0])}z` : ""}`;
}

/** Lines, dots, bars and areas along a real axis. It fills its parent. */
export function Plot({ part: { label, series, square }, colours }: { part: PlotPart; colours: string[] }) {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  let [width, height] = [size.width - MARGIN.left - MARGIN.right, size.height - MARGIN.top - MARGIN.bottom];
  const spare = square ? Math.max(0, width - height) / 2 : 0;
  if (square) width = height = Math.min(width, height);
  const xRange = extentOf(series.flatMap(({ x }) => x)) ?? [0, 1];
  const yRange = extentOf([0, ...series.flatMap(({ y }) => y.map(Number))]) ?? [0, 1];
  const dots = series.reduce((count, { style, x }) => count + (style === "dots" ? x.length : 0), 0);
  const left = MARGIN.left + spare;
  const across = scaleOf(xRange, left, left + width);
  const up = scaleOf(yRange, MARGIN.top + height, MARGIN.top);
  return (
    <div ref={frame} class="plot">
      {height > 0 && (
        <svg role="img" aria-label={label} width={size.width} height={size.height}>
          {ticksOf(yRange, height / 40).map((tick) => (
            <g key={tick}>
              <path class="plot-rule" d={`M${left},${up(tick)}h${width}`} />
              <text x={left - 8} y={up(tick) + 4} text-anchor="end">
                {formatNumber(tick)}
              </text>
            </g>
          ))}
          {ticksOf(xRange, width / 44).map((tick) => (
            <text key={tick} x={across(tick)} y={MARGIN.top + height + 16} text-anchor="middle">
              {formatNumber(tick)}
            </text>
          ))}
          {series.map((layer, index) => (
            <path
              key={index}
              data-style={layer.style}
              style={{ color: colours[index], "--dot": dots > 100 ? 4 : 7 }}
              d={pathOf(layer, across, up)}
            />
          ))}
        </svg>
      )}
    </div>
  );
}
