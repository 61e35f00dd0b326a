import { effect, signal } from "@preact/signals";
import { Stored } from "./storage";

export type Theme = "light" | "dark";

const chosen = new Stored<Theme>("theme", 1);
const systemDark = matchMedia("(prefers-color-scheme: dark)");

function preferred(): Theme {
  const choice = chosen.read();
  if (choice === "light" || choice === "dark") return choice;
  return systemDark.matches ? "dark" : "light";
}

/** The system's theme until the user picks one. */
export const theme = signal(preferred());

systemDark.addEventListener("change", () => {
  theme.value = preferred();
});
effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function toggleTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  chosen.write(theme.value);
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const TEXT_FONT = '"Inter Variable", system-ui, sans-serif';

/** A canvas does not redraw when a font arrives, so its painter reads this. */
export const fontLoaded = signal(false);
void document.fonts.load(`12px ${TEXT_FONT}`).then(() => {
  fontLoaded.value = true;
});
