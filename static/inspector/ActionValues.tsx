import type { Inspection } from "../api/types";
import { formatNumber } from "../ui/format";
import { ActionLabel, Num, type Setting } from "./parts";

interface Props {
  inspection: Inspection;
  setting: Setting;
  /** Makes each action a button that asks why it has its value. */
  onPick?: (action: number) => void;
}

/** A card for each action: its value at this moment, and the chance that the policy takes it. */
export function ActionValues({ inspection: { q, probabilities, explanation }, setting, onPick }: Props) {
  if (!q || !probabilities) return null;
  const explained = explanation.kind === "sample" ? explanation.action : null;
  const Card = onPick ? "button" : "div";
  return (
    <div>
      <h3>Each action's value now, and its chance</h3>
      <ul class="action-values">
        {setting.terrain.world.actions.slice(0, q.length).map((action, index) => (
          <li key={action}>
            <Card
              class="action-card"
              style={{ "--share": probabilities[index] }}
              {...(onPick && { "aria-pressed": index === explained, onClick: () => onPick(index) })}
            >
              <ActionLabel action={action} />{" "}
              <span class="action-value">
                <Num value={q[index] ?? Number.NaN} />
              </span>{" "}
              <span class="chance">{formatNumber(100 * probabilities[index], 3)}%</span>
            </Card>
          </li>
        ))}
      </ul>
    </div>
  );
}
