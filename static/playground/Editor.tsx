import type { Action, World } from "../api/types";
import { ParameterForm } from "../forms/ParameterForm";
import { Field, NumberField, NumberInput, SelectField } from "../ui/fields";
import { ActionIcon, Icon, IconButton } from "../ui/Icon";
import { ALL_ACTIONS, actionName } from "../world/actions";
import { resize } from "../world/editing";
import { LARGEST_SIDE, sideProblem } from "../world/terrain";
import { TOOLS, type Toolbox } from "./brushes";
import type { Lab } from "./lab";

interface Props {
  lab: Lab;
  toolbox: Toolbox;
}

/** The side panel: brushes, the world's settings and the algorithm's parameters. */
export function Editor({ lab, toolbox, onNewWorld }: Props & { onNewWorld: () => void }) {
  const { past, future } = lab.history;
  return (
    <aside class="editor scrolls" aria-label="Editor">
      <section>
        <div class="section-head">
          <h2>Draw</h2>
          <IconButton
            icon="undo"
            label="Undo"
            shortcut="Ctrl+Z"
            aria-disabled={!past.value.length}
            onClick={() => lab.travel("past")}
          />
          <IconButton
            icon="redo"
            label="Redo"
            shortcut="Ctrl+Y"
            aria-disabled={!future.value.length}
            onClick={() => lab.travel("future")}
          />
        </div>
        <Brushes lab={lab} toolbox={toolbox} />
      </section>
      <section>
        <div class="section-head">
          <h2>World</h2>
          <button type="button" class="link" onClick={onNewWorld}>
            New world
          </button>
        </div>
        <WorldSettings lab={lab} />
      </section>
      <section>
        <div class="section-head">
          <h2>Parameters</h2>
        </div>
        <ParameterForm
          entry={lab.entry.value}
          algorithm={lab.setup.value.algorithm}
          actions={lab.terrain.value.world.actions}
          onChange={(algorithm, name) => lab.editAlgorithm(algorithm, name)}
          onPaint={() => toolbox.startPaintingPolicy()}
        >
          <NumberField
            label="Seed"
            hint="The same seed always gives the same run."
            value={lab.run.value.seed}
            onChange={(seed) => lab.setSeed((seed ?? 0) as number)}
          />
        </ParameterForm>
      </section>
    </aside>
  );
}

function ActionButtons(props: {
  label: string;
  actions: Action[];
  pressed: Action[];
  onPress: (action: Action) => void;
}) {
  return (
    <fieldset class="action-buttons" aria-label={props.label}>
      {props.actions.map((action) => (
        <button
          key={action}
          type="button"
          class="quiet square"
          aria-label={actionName(action)}
          title={actionName(action)}
          aria-pressed={props.pressed.includes(action)}
          onClick={() => props.onPress(action)}
        >
          <ActionIcon action={action} />
        </button>
      ))}
    </fieldset>
  );
}

function Brushes({ lab, toolbox }: Props) {
  const current = toolbox.tool.value;
  const { hint, amount, directed } = TOOLS[current];
  const waiting = toolbox.jumpFrom.value !== null;
  return (
    <>
      <fieldset class="brushes" aria-label="Brush">
        {toolbox.names.value.map((name) => (
          <button
            key={name}
            type="button"
            class="quiet"
            aria-pressed={name === current}
            title={TOOLS[name].hint}
            onClick={() => toolbox.pick(name)}
          >
            <span class={`swatch ${name}`}>
              <Icon name={TOOLS[name].icon} />
            </span>
            {TOOLS[name].label}
          </button>
        ))}
      </fieldset>
      <div class="brush-options">
        {!(amount && directed) && <p>{waiting ? "Now click where it leads." : hint}</p>}
        {directed && (
          <ActionButtons
            label="Direction"
            actions={current === "policy" ? lab.terrain.value.world.actions : ALL_ACTIONS.slice(0, 4)}
            pressed={[toolbox.direction.value]}
            onPress={(action) => {
              toolbox.direction.value = action;
            }}
          />
        )}
        {amount && (
          <Field label={amount[0]}>
            {(id) => (
              <NumberInput
                id={id}
                value={toolbox.amount.value}
                onChange={(value) => {
                  if (typeof value === "number") toolbox.setAmount(value);
                  else lab.problem.value = `${amount[0]}: type a number, such as ${amount[1]}.`;
                }}
              />
            )}
          </Field>
        )}
      </div>
    </>
  );
}

function WorldSettings({ lab }: { lab: Lab }) {
  const { rows, columns, world } = lab.terrain.value;
  // What was typed goes to the server as it is; the server's refusal names the field and the fix.
  const bind = <Name extends keyof World>(name: Name) => ({
    value: world[name],
    onChange: (value: unknown) => lab.editWorld({ ...world, [name]: value }, name),
  });
  function setSize(name: string, side: unknown, size: (side: number) => [number, number]) {
    const problem = sideProblem(name, side);
    if (problem) lab.problem.value = problem;
    else lab.editWorld(resize(world, ...size(Number(side))));
  }
  function toggle(action: Action) {
    const { actions } = world;
    bind("actions").onChange(
      actions.includes(action) ? actions.filter((kept) => kept !== action) : [...actions, action],
    );
  }
  return (
    <div class="form">
      <fieldset class="field size" aria-label="Size" title={`Rows by columns, up to ${LARGEST_SIDE} each`}>
        <span>Rows × columns</span>
        <div class="field-control">
          <NumberInput
            aria-label="Rows"
            value={rows}
            onChange={(side) => setSize("Rows", side, (count) => [count, columns])}
          />
          ×
          <NumberInput
            aria-label="Columns"
            value={columns}
            onChange={(side) => setSize("Columns", side, (count) => [rows, count])}
          />
        </div>
      </fieldset>
      <NumberField label="Discount γ" hint="What a reward one step later is worth." slider {...bind("gamma")} />
      <NumberField label="Chance to slip" hint="How often a move is not the intended one." slider {...bind("slip")} />
      <NumberField
        label="Reward for a step"
        hint="Paid by every tile with no reward of its own."
        {...bind("step_reward")}
      />
      <details>
        <summary>More rules</summary>
        <NumberField
          label="Reward for a bump"
          hint="Replaces the reward of a move that a wall or the edge blocks."
          placeholder="same"
          {...bind("bump_reward")}
        />
        <SelectField
          label="Tiles act"
          hint="When a tile's reward, ending and jump take effect."
          options={{ enter: "On entering", leave: "On leaving" }}
          {...bind("timing")}
        />
        <SelectField
          label="A slip goes"
          options={{ sides: "Sideways", others: "Any other way" }}
          {...bind("slip_to")}
        />
        <p class="field">Moves allowed</p>
        <ActionButtons label="Moves allowed" actions={ALL_ACTIONS} pressed={world.actions} onPress={toggle} />
      </details>
    </div>
  );
}
