import type { ComponentChildren } from "preact";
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
