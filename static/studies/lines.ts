// From findings to the lines of a chart.
import { strokeOf } from "../lineup/parts";
import type { Series } from "../ui/Chart";
import type { Band, Finding, Interval } from "./api";
import type { Measure } from "./design";

/** A line, and the numbers that the table gives beside its name. */
export interface Line extends Series {
  figures: Interval[];
}

/** A line for each finding, along its run. */
export const curvesOf = (findings: Finding[], measure: string, labelOf: (finding: Finding) => string): Line[] =>
  findings.map((finding, index) => {
    const { mean, low, high } = finding[measure] as Band;
    const { average, last } = finding.summary[measure];
    return { ...strokeOf(index), label: labelOf(finding), x: finding.at, y: mean, low, high, figures: [average, last] };
  });

/** A line for each run: its curve summed up at each value of the range. */
export const sweepsOf = (findings: Finding[], { name, total }: Measure, labels: string[]): Line[] =>
  labels.flatMap((label, index) => {
    const own = findings.filter(({ run }) => run === index);
    const figures = own.map(({ summary }) => summary[name][total ? "last" : "average"]);
    const [y, low, high] = (["mean", "low", "high"] as const).map((bound) => figures.map((figure) => figure[bound]));
    return own.length
      ? [{ ...strokeOf(index), label, x: own.map(({ value }) => Number(value)), y, low, high, figures }]
      : [];
  });
