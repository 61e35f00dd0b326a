import { useSignal } from "@preact/signals";
import { useEffect, useId, useRef } from "preact/hooks";
import { NumberInput } from "../ui/fields";
import { formatNumber } from "../ui/format";
import { Prose } from "../ui/Tex";

interface Props {
  options?: string[];
  /** The solver's number, or the position of the option that it found true. */
  answer: number;
  within?: number;
  onReveal: () => void;
}

/** Takes a prediction, and then says how it compares with the solver's answer. */
export function Question({ options, answer, within = 0, onReveal }: Props) {
  const id = useId();
  const guess = useSignal<number | string | null>(null);
  const verdict = useSignal<{ tone: "right" | "wrong" | "missing"; text: string } | null>(null);
  const said = useRef<HTMLParagraphElement>(null);
  // With the button at the foot of the screen, the verdict would appear out of sight.
  useEffect(() => {
    if (verdict.value) said.current?.scrollIntoView({ block: "nearest" });
  }, [verdict.value]);

  function check(event: Event) {
    event.preventDefault();
    if (typeof guess.value !== "number") {
      verdict.value = {
        tone: "missing",
        text: options ? "Pick an answer first." : "Type a number first, such as 0.5.",
      };
      return;
    }
    // The slack lets a guess at the very edge count, whatever floating point makes of it.
    const right = Math.abs(guess.value - answer) <= within + 1e-9;
    const found = options ? `The solver finds “${options[answer]}”.` : `The solver gets ${formatNumber(answer, 3)}.`;
    verdict.value = right
      ? { tone: "right", text: options ? "Right." : `Right. ${found}` }
      : { tone: "wrong", text: `Not quite. ${found}` };
    onReveal();
  }
  function choose(next: number | string | null) {
    guess.value = next;
    verdict.value = null;
  }

  return (
    <form onSubmit={check}>
      {options && (
        <fieldset class="options" aria-label="Your prediction">
          {options.map((option, index) => (
            <label key={option}>
              <input type="radio" name={id} checked={guess.value === index} onChange={() => choose(index)} />
              <span>
                <Prose text={option} />
              </span>
            </label>
          ))}
        </fieldset>
      )}
      <div class="row">
        {!options && (
          <>
            <label for={id}>Your prediction{within > 0 && ` (±${formatNumber(within)})`}</label>
            <NumberInput id={id} value={guess.value} onChange={choose} />
          </>
        )}
        <button type="submit" class="primary">
          Reveal
        </button>
      </div>
      <p ref={said} class="verdict" role="status" data-tone={verdict.value?.tone}>
        {verdict.value && <Prose text={verdict.value.text} />}
      </p>
    </form>
  );
}
