import { useLayoutEffect, useRef } from "preact/hooks";
import UPlot from "uplot";
import { formatNumber } from "./format";
import { useSize } from "./hooks";
import { PALETTES, type Palette } from "./palette";
import { fontLoaded, TEXT_FONT, theme } from "./theme";

type Points = (number | null)[];

export interface Series {
  label: string;
  /** Ascending. Series need not share their x. */
  x: number[];
  y: Points;
  /** A band round the line, such as a confidence interval. */
  low?: Points;
  high?: Points;
  /** An index into the palette's series colours; by default the series' position. */
  colour?: number;
  dashed?: boolean;
  /** Holds each value until the next, rather than sloping to it. */
  stepped?: boolean;
}

interface Props {
  /** What the chart shows, for screen readers. */
  label: string;
  series: Series[];
  /** What x counts, such as "episode". */
  xName: string;
  log?: boolean;
  logX?: boolean;
  /** For an x that is a quantity, such as a step size, and not a count. */
  continuous?: boolean;
  /** Makes x run from 0 to at least this. */
  xMax?: number;
  yRange?: [number | null, number | null];
  /** An x to draw a line at: the present moment. */
  marker?: number;
  onPick?: (x: number) => void;
}

const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((lead) => lead * 10 ** power)).flat();

const compact = (value: number) =>
  Math.abs(value) >= 1e4
    ? value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 }).replace("-", "−")
    : formatNumber(value);

/** A line chart that fills its parent. Pointing at it reads out the values. */
export function Chart(props: Props) {
  const { label, series, log, logX, yRange } = props;
  const frame = useRef<HTMLDivElement>(null);
  const readout = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot | null>(null);
  const latest = useRef(props);
  latest.current = props;
  const { width, height } = useSize(frame);
  const palette = PALETTES[theme.value];
  const shape = JSON.stringify([series.map((one) => [one.label, one.colour, one.dashed, !one.low]), log, logX, yRange]);

  useLayoutEffect(() => {
    if (!frame.current || !readout.current || width === 0 || height === 0) return;
    const options = optionsFor(() => latest.current, palette, readout.current);
    const made = new UPlot({ ...options, width, height }, dataOf(latest.current), frame.current);
    made.over.onclick = () =>
      latest.current.onPick?.(Math.max(0, Math.round(made.posToVal(made.cursor.left ?? 0, "x"))));
    plot.current = made;
    return () => {
      made.destroy();
      plot.current = null;
    };
  }, [shape, width, height, palette, fontLoaded.value]);
  useLayoutEffect(() => plot.current?.setData(dataOf(props)), [series, props.marker, props.xMax]);

  return (
    <div class="chart" role="img" aria-label={label} data-pickable={props.onPick ? "" : undefined}>
      <div ref={frame} class="chart-plot" />
      <div ref={readout} class="chart-readout" />
    </div>
  );
}

/** One table of x, then each series' y, then the edges of each band. */
function dataOf({ series, log }: Props): UPlot.AlignedData {
  const drawable = (y: number | null) => (y !== null && Number.isFinite(y) && (!log || y > 0) ? y : null);
  const lines = series.map(({ x, y }) => [x, y]);
  const edges = series.flatMap(({ x, low, high }) => (low && high ? [high, low].map((edge) => [x, edge]) : []));
  const tables = [...lines, ...edges].map(([x, y]) => [x, y.map(drawable)] as UPlot.AlignedData);
  return tables.length ? UPlot.join(tables) : [[]];
}

function optionsFor(
  current: () => Props,
  palette: Palette,
  readout: HTMLElement,
): Omit<UPlot.Options, "width" | "height"> {
  const { series, log, logX, continuous, yRange = [null, null] } = current();
  const colours = series.map(({ colour }, index) => palette.series[(colour ?? index) % palette.series.length]);
  const banded = series.flatMap(({ low, high }, index) => (low && high ? [colours[index]] : []));
  const axis: UPlot.Axis = {
    stroke: palette.muted,
    font: `11px ${TEXT_FONT}`,
    ticks: { show: false },
    grid: { stroke: palette.rule, width: 1 },
    values: (_, splits) => splits.map((split) => (split === null ? "" : compact(split))),
    filter: (_, splits) => splits,
  };
  return {
    legend: { show: false },
    padding: [8, 14, 0, 0],
    cursor: { y: false, drag: { x: false, y: false }, points: { size: 6 } },
    scales: {
      x: {
        time: false,
        distr: logX ? 3 : 1,
        range: (_, low, high) => {
          const { xMax, series } = current();
          if (continuous && low < high) return [low, high];
          return xMax === undefined
            ? [low ?? 1, Math.max(high, low + 1, 2)]
            : [0, Math.max(xMax, 1, ...series.map(({ x }) => x.at(-1) ?? 0))];
        },
      },
      y: {
        distr: log ? 3 : 1,
        range: (_, low, high) => {
          if (low === null) return log ? [0.01, 1] : [0, 1];
          if (high - low < 1e-20 && !log)
            return [yRange[0] ?? low - Math.max(Math.abs(low), 1), yRange[1] ?? high + Math.max(Math.abs(high), 1)];
          const [below, above] = log ? UPlot.rangeLog(low, high, 10, true) : UPlot.rangeNum(low, high, 0.1, true);
          return [yRange[0] ?? below, yRange[1] ?? above];
        },
      },
    },
    axes: [
      {
        ...axis,
        size: 22,
        gap: 4,
        grid: { show: false },
        ...(logX ? { splits: decades } : !continuous && { incrs: WHOLE_STEPS }),
      },
      { ...axis, size: 48, gap: 6, space: (plot) => Math.max(18, plot.height / 10), ...(log && { splits: decades }) },
    ],
    series: [
      {},
      ...series.map(({ dashed, stepped }, index) => ({
        stroke: colours[index],
        width: 1.75,
        dash: dashed ? [5, 5] : undefined,
        paths: stepped ? UPlot.paths.stepped?.({ align: 1 }) : undefined,
        points: { size: 4, fill: colours[index], space: 14 },
      })),
      ...banded.flatMap(() => [0, 1].map(() => ({ stroke: "transparent", width: 0.1, points: { show: false } }))),
    ],
    bands: banded.map((colour, index) => {
      const top = 1 + series.length + 2 * index;
      return { series: [top, top + 1], fill: `${colour}30` };
    }),
    hooks: {
      draw: [(plot) => drawMarker(plot, current().marker, palette)],
      setCursor: [
        (plot) => {
          readout.textContent = readingOf(plot, current());
        },
      ],
    },
  };
}

/** Powers of ten, thinned to what the axis has room for. */
function decades(plot: UPlot, axis: number, low: number, high: number): number[] {
  const [first, last] = [Math.ceil(Math.log10(low) - 1e-9), Math.floor(Math.log10(high) + 1e-9)];
  const room = axis === 0 ? plot.width / 70 : plot.height / 32;
  const stride = Math.max(1, Math.ceil((last - first) / room));
  return Array.from({ length: Math.floor((last - first) / stride) + 1 }, (_, index) =>
    Number(`1e${last - index * stride}`),
  );
}

function drawMarker(plot: UPlot, marker: number | undefined, palette: Palette): void {
  if (marker === undefined) return;
  plot.ctx.fillStyle = palette.agent;
  plot.ctx.fillRect(Math.round(plot.valToPos(marker, "x", true)), plot.bbox.top, devicePixelRatio, plot.bbox.height);
}

function readingOf({ cursor: { idx }, data }: UPlot, { series, xName }: Props): string {
  if (idx == null || data[0][idx] === undefined) return "";
  const values = series.flatMap(({ label }, index) => {
    const y = data[index + 1][idx];
    return y == null ? [] : [`${series.length > 1 ? `${label} ` : ""}${formatNumber(y)}`];
  });
  return `${xName} ${formatNumber(data[0][idx])}: ${values.join(", ")}`;
}
