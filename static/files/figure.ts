// A picture that stands on its own: the grid, under a caption and over its colour scale.
import type { Entry, Snapshot, Unit } from "../api/types";
import { cameraFor } from "../grid/camera";
import { paintGrid } from "../grid/paint";
import { CanvasPen, type Pen } from "../grid/pen";
import { colourScale } from "../grid/scale";
import type { Scene } from "../grid/scene";
import { unitName } from "../run/catalogue";
import { extentOf } from "../run/range";
import { formatCount, formatNumber } from "../ui/format";
import type { Palette } from "../ui/palette";
import { SvgPen } from "./svg-pen";

/** What a 16:9 slide has room for. */
const ROOM = { width: 1200, height: 600 };
const MARGIN = 24;
const HEAD = 66;
const FOOT = 36;
const NARROWEST = 520;
const RAMP = { width: 180, height: 12, shades: 90 };

export interface Figure {
  scene: Scene;
  palette: Palette;
  /** Without one, the grid stands alone. */
  caption?: { title: string; subtitle: string };
}

export function subtitleOf(entry: Entry, snapshot: Snapshot | null, unit: Unit): string {
  if (!snapshot || entry.units.length <= 1) return entry.title;
  const moment = (counted: Unit) => `${unitName(entry, counted)} ${formatCount(snapshot.clock[counted])}`;
  const ending = snapshot.status === "converged" ? ", converged" : "";
  return `${entry.title}, ${moment(snapshot.status === "running" ? unit : "iteration")}${ending}`;
}

function layOut({ scene: { terrain }, caption }: Figure) {
  const { cell } = cameraFor(terrain, ROOM.width, ROOM.height);
  const [across, down] = [Math.ceil(cell * terrain.columns), Math.ceil(cell * terrain.rows)];
  const margin = caption ? MARGIN : 4;
  const width = Math.max(across, caption ? NARROWEST : 0) + 2 * margin;
  const y = margin + (caption ? HEAD : 0);
  const height = y + down + (caption ? FOOT : 0) + margin;
  return { width, height, cell, x: Math.round((width - across) / 2), y };
}

function paintFigure(pen: Pen, figure: Figure): void {
  const { scene, palette, caption } = figure;
  const camera = layOut(figure);
  const { width, height } = camera;
  pen.fill(`M0 0H${width}V${height}H0z`, palette.paper);
  // What is lit for a moment on the screen would be a riddle on a slide.
  paintGrid(pen, { ...scene, marks: [], changed: undefined }, camera, palette);
  if (!caption) return;
  const line = (text: string, y: number, size: number, weight: number, colour: string) => {
    const [letters, most] = [Array.from(text), Math.floor((width - 2 * MARGIN) / (size * 0.56))];
    const shown = letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
    pen.text(shown, MARGIN, y, { colour, size, weight, anchor: "start" });
  };
  line(caption.title, MARGIN + 10, 24, 600, palette.ink);
  line(caption.subtitle, MARGIN + 40, 17, 400, palette.muted);
  if (!scene.field) return;
  const hatched = scene.known?.includes(0) ? "; hatched: none yet" : "";
  line(scene.title + hatched, height - MARGIN - 6, 15, 400, palette.muted);
  paintScale(pen, figure, width - MARGIN, height - MARGIN - 6);
}

function paintScale(pen: Pen, { scene, palette }: Figure, right: number, y: number): void {
  const [low, high] = scene.range;
  const [least, most] = extentOf(scene.q ?? scene.field ?? []) ?? scene.range;
  const slack = (high - low) / 100;
  const highest = (most > high + slack ? "≥ " : "") + formatNumber(high, 3);
  const x = right - highest.length * 9 - 8 - RAMP.width;
  const colourOf = colourScale(scene.range, palette);
  const shade = (_: unknown, index: number) => colourOf(low + ((high - low) * (index + 0.5)) / RAMP.shades);
  pen.cells(Uint32Array.from({ length: RAMP.shades }, shade), RAMP.shades, { ...RAMP, x, y: y - RAMP.height / 2 });
  const style = { colour: palette.muted, size: 15, weight: 400 };
  pen.text((least < low - slack ? "≤ " : "") + formatNumber(low, 3), x - 8, y, { ...style, anchor: "end" });
  pen.text(highest, right, y, { ...style, anchor: "end" });
  if (low < 0 && high > 0) {
    pen.stroke(`M${x + (RAMP.width * low) / (low - high)} ${y - 8}v16`, { colour: palette.muted, width: 1 });
  }
}

/** `density` is the pixels to each unit of the layout. */
export function drawOn(canvas: HTMLCanvasElement, figure: Figure, density: number): HTMLCanvasElement {
  const { width, height } = layOut(figure);
  const pen = new CanvasPen(canvas);
  pen.begin(width, height, density);
  paintFigure(pen, figure);
  return canvas;
}

export function asPng(figure: Figure): Promise<Blob> {
  const canvas = drawOn(document.createElement("canvas"), figure, 3);
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The browser could not make the picture.")))),
  );
}

export function asSvg(figure: Figure): Blob {
  const { width, height } = layOut(figure);
  const pen = new SvgPen(width, height, figure.caption?.title ?? figure.scene.title);
  paintFigure(pen, figure);
  return pen.toBlob();
}
