import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./Icon";

interface Props {
  /** What the button shows. */
  label: ComponentChildren;
  buttonClass?: string;
  panelClass?: string;
  disabled?: boolean;
  /** Called only while the panel is open. */
  children: (close: () => void) => ComponentChildren;
}

const GAP = 8;
const FOCUS_STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** A button that opens a panel under itself. Escape or a click elsewhere closes it; arrow keys walk its buttons. */
export function Popover({ label, buttonClass = "quiet", panelClass = "", disabled, children }: Props) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  // The panel has no size until the browser has shown it, which it does before the next frame.
  useLayoutEffect(() => {
    if (open) requestAnimationFrame(place);
  }, [open]);

  function place() {
    if (!button.current || !panel.current) return;
    const { left, top, bottom } = button.current.getBoundingClientRect();
    const { style, offsetWidth, scrollHeight } = panel.current;
    const below = innerHeight - bottom - 2 * GAP;
    const upward = scrollHeight > below && top > below;
    style.left = `${Math.max(GAP, Math.min(left, document.documentElement.clientWidth - offsetWidth - GAP))}px`;
    style.top = upward ? "auto" : `${bottom + GAP / 2}px`;
    style.bottom = upward ? `${innerHeight - top + GAP / 2}px` : "auto";
    style.maxHeight = `${upward ? top - 2 * GAP : below}px`;
    (
      panel.current.querySelector<HTMLElement>("[aria-current=true]") ??
      panel.current.querySelector("select, button:enabled")
    )?.focus();
  }

  function walk(event: KeyboardEvent) {
    const buttons = [...(panel.current?.querySelectorAll("button:enabled") ?? [])] as HTMLElement[];
    const index = buttons.indexOf(event.target as HTMLElement);
    if (index < 0 || !(event.key in FOCUS_STEPS)) return;
    event.preventDefault();
    buttons.at((index + FOCUS_STEPS[event.key]) % buttons.length)?.focus();
  }

  return (
    <>
      <button
        ref={button}
        type="button"
        class={buttonClass}
        popovertarget={id}
        aria-expanded={open}
        disabled={disabled}
      >
        {label}
        <Icon name="down" />
      </button>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only relays keys between the buttons inside */}
      <div
        ref={panel}
        id={id}
        popover="auto"
        class={`popover ${panelClass}`}
        onBeforeToggle={(event) => setOpen(event.newState === "open")}
        onKeyDown={walk}
      >
        {open && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}

interface MenuItem {
  label: string;
  shortcut?: string;
  disabled?: boolean;
  onPick: () => void;
}

export function Menu({ label, items, disabled }: { label: string; items: MenuItem[]; disabled?: boolean }) {
  return (
    <Popover label={label} panelClass="menu" disabled={disabled}>
      {(close) =>
        items.map((item) => (
          <button
            key={item.label}
            type="button"
            class="quiet"
            disabled={item.disabled}
            onClick={() => {
              close();
              item.onPick();
            }}
          >
            {item.label}
            {item.shortcut && <kbd>{item.shortcut}</kbd>}
          </button>
        ))
      }
    </Popover>
  );
}
