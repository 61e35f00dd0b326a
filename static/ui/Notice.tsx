import type { ComponentChildren } from "preact";
import { polish } from "./format";
import { IconButton } from "./Icon";

interface Props {
  tone?: "info" | "error";
  onDismiss?: () => void;
  children: ComponentChildren;
}

/** A message that screen readers announce. Buttons among the children sit after the text. */
export function Notice({ tone = "info", onDismiss, children }: Props) {
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
      {children}
      {onDismiss && <IconButton icon="close" label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

/** An error, if there is one. */
export function Fault({ text, onDismiss }: { text?: string | null; onDismiss?: () => void }) {
  return text ? (
    <Notice tone="error" onDismiss={onDismiss}>
      <p>{polish(text)}</p>
    </Notice>
  ) : null;
}
