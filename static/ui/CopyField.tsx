import { useRef, useState } from "preact/hooks";

/** Text to take away, with a button that copies it. Where the clipboard is closed, it selects the text instead. */
export function CopyField({ label, text }: { label: string; text: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<{ text: string; word: string } | null>(null);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, word: "Copied" });
    } catch {
      input.current?.select();
      setOutcome({ text, word: "Press Ctrl+C" });
    }
  }
  return (
    <div class="copy-field">
      <input ref={input} type="text" readOnly aria-label={label} value={text} onFocus={() => input.current?.select()} />
      <button type="button" class="primary" aria-live="polite" onClick={copy}>
        {outcome?.text === text ? outcome.word : `Copy ${label.toLowerCase()}`}
      </button>
    </div>
  );
}
