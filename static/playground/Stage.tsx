import { useRef } from "preact/hooks";
import { GridView } from "../grid/GridView";
import { Legend } from "../grid/Legend";
import { ARROWS, LAYERS, type Layer, layersOf } from "../grid/scene";
import { alternates } from "../run/catalogue";
import { CheckField, Select, SelectField, Tabs } from "../ui/fields";
import { useSize } from "../ui/hooks";
import { ActionIcon } from "../ui/Icon";
import { Menu, Popover } from "../ui/Popover";
import { actionName } from "../world/actions";
import type { Toolbox } from "./brushes";
import type { Lab } from "./lab";
import { conditionsOf, nextPhase, runPhase } from "./shortcuts";

/** The choice of what the grid shows. */
function LayerBar({ lab, narrow }: { lab: Lab; narrow: boolean }) {
  const view = lab.view.value;
  const entry = lab.entry.value;
  const check = (label: string, name: "numbers" | "suboptimal" | "trail") => (
    <CheckField label={label} value={view[name]} onChange={(on) => lab.changeView({ [name]: on })} />
  );
  const layers = {
    value: view.layer,
    options: Object.fromEntries(layersOf(entry).map((layer) => [layer, LAYERS[layer]])),
    onChange: (layer: Layer) => lab.changeView({ layer }),
  };
  return (
    <div class="layer-bar">
      {narrow ? <Select aria-label="Layer" {...layers} /> : <Tabs label="Layer" {...layers} />}
      <Popover label="Show" panelClass="view-options">
        {() => (
          <>
            <SelectField
              label="Arrows"
              value={view.arrows}
              options={ARROWS}
              onChange={(arrows) => lab.changeView({ arrows })}
            />
            {check("Numbers", "numbers")}
            {check("Actions that are not optimal", "suboptimal")}
            {entry.learns && check("The agent's trail", "trail")}
          </>
        )}
      </Popover>
    </div>
  );
}

/** The least width, in pixels, at which every layer has a tab. */
const TABS_WIDTH = 610;

export function Board({ lab, toolbox, layers }: { lab: Lab; toolbox: Toolbox; layers: boolean }) {
  const board = useRef<HTMLDivElement>(null);
  const narrow = (useSize(board).width || innerWidth) < TABS_WIDTH;
  return (
    <div ref={board} class="board" style={{ "--aspect": lab.terrain.value.columns / lab.terrain.value.rows }}>
      <GridView
        scene={lab.scene.value}
        label="World"
        chosen={lab.chosen.value}
        onChoose={lab.choose}
        brush={toolbox.brush.value}
        ignoreArrows={lab.driving.value}
        zoomable
        bar={layers && <LayerBar lab={lab} narrow={narrow} />}
      />
    </div>
  );
}

export function Key({ lab }: { lab: Lab }) {
  return <Legend scene={lab.scene.value} />;
}

/** The ways to move on that depend on the algorithm: run until, Evaluate and Improve, driving. */
export function HandsOn({ lab }: { lab: Lab }) {
  const entry = lab.entry.value;
  const driving = lab.driving.value;
  if (lab.live.value) return <p class="muted">Solved live: draw, or move a slider.</p>;
  const items = conditionsOf(lab).map(({ condition, label, key, ready }) => ({
    label,
    shortcut: key.toUpperCase(),
    disabled: !ready,
    onPick: () => lab.player.until(condition, lab.chosen.value ?? undefined),
  }));
  return (
    <div class="row hands-on">
      <Menu label="Run until" items={items} />
      {alternates(entry) && <Phases lab={lab} />}
      {entry.drivable && (
        <button
          type="button"
          class="quiet"
          aria-pressed={driving}
          title="Steer the agent with the arrow keys while it learns (D)"
          onClick={() => lab.toggleDriving()}
        >
          Drive
        </button>
      )}
      {driving &&
        lab.terrain.value.world.actions.map((action) => (
          <button
            key={action}
            type="button"
            class="square"
            aria-label={`Drive ${actionName(action)}`}
            onClick={() => lab.drive(action)}
          >
            <ActionIcon action={action} />
          </button>
        ))}
    </div>
  );
}

function Phases({ lab }: { lab: Lab }) {
  return (
    <>
      {(["Evaluate", "Improve"] as const).map((phase) => (
        <button
          key={phase}
          type="button"
          title={`${phase} (${phase[0]})`}
          aria-disabled={nextPhase(lab) !== phase}
          onClick={() => runPhase(lab, phase)}
        >
          {phase}
        </button>
      ))}
    </>
  );
}
