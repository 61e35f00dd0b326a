import { Arithmetic } from "../../components/finding/Arithmetic";
import { SIDES, type Side } from "../../components/finding/finding";
import type { Store } from "../../state/store";
import { Tabs } from "../../ui/fields";
import { polish } from "../../ui/format";
import { setter } from "../../ui/signals";

/** The user's own arithmetic, above the explanation of the right update. */
export function FindingCard({ store }: { store: Store }) {
  const { finding, side } = store.report;
  if (!finding.value) return null;
  const { message, arithmetic, table } = finding.value;
  return (
    <section class="finding" aria-label="Your code">
      <details open={!arithmetic}>
        <summary>What is wrong in your code</summary>
        <p>{polish(message).replaceAll("`", "")}</p>
      </details>
      <Arithmetic of={arithmetic} />
      {table && <Tabs<Side> label="On the grid" value={side.value} options={SIDES} onChange={setter(side)} />}
    </section>
  );
}
