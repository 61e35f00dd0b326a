import { Prose } from "../ui/Tex";

/** An algorithm's pseudocode, with line `lit` (from 0) lit. */
export function Pseudocode({ lines, lit }: { lines: string[]; lit?: number | null }) {
  return (
    <ol class="pseudocode" aria-label="Pseudocode">
      {lines.map((line, index) => (
        <li key={line} aria-current={index === lit ? "step" : undefined} style={{ "--depth": line.search(/\S/) / 2 }}>
          <Prose text={line.trim()} />
        </li>
      ))}
    </ol>
  );
}
