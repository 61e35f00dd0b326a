import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Snapshot } from "../api/types";
import { PALETTES } from "../grid/palette";
import type { Scene } from "../grid/scene";
import type { Lab } from "../playground/lab";
import { unitName } from "../run/catalogue";
import { Select } from "../ui/fields";
import { prefersStillness, type Theme } from "../ui/theme";
import { record } from "./animation";
import { asPng, asSvg, drawOn, type Figure, subtitleOf } from "./figure";
import { Download, useAddress, useMoment } from "./taking";
import { Fault, useTask } from "./task";

const GROUNDS = { light: "On white", dark: "On dark" };
const CAPTIONS = { captioned: "With title and scale", bare: "Grid only" };

/** The choices that a picture and an animation share. */
function useLook(lab: Lab) {
  const [ground, setGround] = useState<Theme>("light");
  const [caption, setCaption] = useState<keyof typeof CAPTIONS>("captioned");
  const frame = (scene: Scene, snapshot: Snapshot | null, unit = lab.player.lastUnit.value): Figure => ({
    scene,
    palette: PALETTES[ground],
    caption:
      caption === "bare"
        ? undefined
        : { title: lab.title.value, subtitle: subtitleOf(lab.entry.value, snapshot, unit) },
  });
  const controls = (
    <>
      <Select aria-label="Background" value={ground} options={GROUNDS} onChange={setGround} />
      <Select aria-label="Caption" value={caption} options={CAPTIONS} onChange={setCaption} />
    </>
  );
  return { frame, controls, key: ground + caption };
}

export function Actions({ choices, children }: { choices: ComponentChildren; children: ComponentChildren }) {
  return (
    <div class="row spread">
      <div class="row">{choices}</div>
      <div class="row export-buttons">{children}</div>
    </div>
  );
}

export function Picture({ lab }: { lab: Lab }) {
  const look = useLook(lab);
  const canvas = useRef<HTMLCanvasElement>(null);
  const figure = look.frame(lab.scene.value, lab.snapshot.value);
  useLayoutEffect(() => void (canvas.current && drawOn(canvas.current, figure, 2)));
  return (
    <>
      <div class="preview export">
        <canvas ref={canvas} role="img" aria-label="The picture" />
      </div>
      <Actions choices={look.controls}>
        <Download lab={lab} ending=".svg" label="Download SVG" make={() => asSvg(figure)} />
        <Download lab={lab} ending=".png" label="Download PNG" make={() => asPng(figure)} primary />
      </Actions>
    </>
  );
}

export function Animation({ lab }: { lab: Lab }) {
  const entry = lab.entry.value;
  const look = useLook(lab);
  const { at, control } = useMoment(lab, "Up to");
  const [unit, setUnit] = useState(lab.player.unit.value);
  const [share, setShare] = useState(0);
  const { result, error, current } = useTask(
    (signal) => {
      setShare(0);
      const frame = (scene: Scene, snapshot: Snapshot) => look.frame(scene, snapshot, unit);
      return record({ run: lab.run.value, view: lab.view.value, unit, until: at, frame }, signal, setShare);
    },
    [look.key, at.count, unit],
  );
  const gif = current ? result : undefined;
  const address = useAddress(gif);
  const units = Object.fromEntries(entry.units.map((each) => [each, `By ${unitName(entry, each)}`]));
  const choices = [
    look.controls,
    <Select key="unit" aria-label="Frames" value={unit} options={units} onChange={setUnit} />,
  ];
  return (
    <>
      <div class="preview export" aria-busy={!current}>
        {!current && <progress aria-label="Recording" value={share || undefined} />}
        {current && <Fault text={error} />}
        {address && (prefersStillness() ? <p>The animation is ready.</p> : <img src={address} alt="The animation" />)}
      </div>
      <Actions choices={[choices, control]}>
        <Download lab={lab} ending=".gif" label="Download GIF" make={gif && (() => gif)} primary />
      </Actions>
    </>
  );
}
