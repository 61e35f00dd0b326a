import { Inspector } from "../inspector/Inspector";
import { Pseudocode } from "../inspector/Pseudocode";
import { Tex } from "../ui/Tex";
import type { Lab } from "./lab";

/** The side panel that explains: the chosen cell, or else the algorithm, over the pseudocode. */
export function Why({ lab }: { lab: Lab }) {
  const { session, player } = lab;
  const entry = lab.entry.value;
  const snapshot = session.snapshot.value;
  // Going update by update, the cell of interest is the one just updated.
  const fine = player.unit.value === "update" || player.unit.value === "step";
  const state = lab.chosen.value ?? (fine && !player.racing.value ? (lab.snapshot.value?.focus ?? null) : null);
  return (
    <aside class="why" aria-label="Explanation">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, which the keyboard must be able to do */}
      <div class="why-cell" tabIndex={0}>
        {state === null ? (
          <div class="about">
            <h2>{entry.title}</h2>
            <p class="muted">{entry.kind}</p>
            <p class="story">{entry.summary}</p>
            <Tex tex={entry.equation} display />
            <p class="invitation">
              {snapshot?.clock.update ? "Click" : "Press Play, then click"} any cell to see the arithmetic behind its
              number.
            </p>
          </div>
        ) : (
          <Inspector
            session={session}
            entry={entry}
            terrain={lab.terrain.value}
            state={state}
            racing={player.racing.value}
            onSeek={(at) => player.seek(at)}
            onPoint={(states) => {
              lab.lit.value = states;
            }}
          />
        )}
      </div>
      <details class="why-code" open>
        <summary>Pseudocode</summary>
        <Pseudocode lines={entry.pseudocode} lit={player.racing.value ? null : snapshot?.line} />
      </details>
    </aside>
  );
}
