import { useLayoutEffect, useRef } from "preact/hooks";

let temml: typeof import("temml").default | undefined;

const SMALLEST_SCALE = 0.85;

/** An equation that is only a little too wide reads better smaller than broken. */
function shrinkToOneLine(element: HTMLElement): void {
  const math = element.firstElementChild as HTMLElement | null;
  if (!math) return;
  math.style.zoom = "";
  const width = [...math.children].reduce((sum, part) => sum + part.getBoundingClientRect().width, 0);
  const scale = (element.clientWidth - 6) / width;
  if (scale < 1 && scale >= SMALLEST_SCALE) math.style.zoom = String(scale);
}

function refit(): void {
  for (const element of document.querySelectorAll<HTMLElement>(".tex.display")) shrinkToOneLine(element);
}
document.fonts.addEventListener("loadingdone", refit);
addEventListener("resize", refit);

/** Typesets TeX into an element. The typesetter is large, so it is fetched on first use. */
export function typeset(tex: string, element: HTMLElement, display = false): void {
  if (temml) {
    // Inline mode with display style, because only inline maths can break across lines.
    temml.render(tex, element, { wrap: "tex", throwOnError: false });
    if (display) element.firstElementChild?.setAttribute("displaystyle", "true");
    if (display) shrinkToOneLine(element);
    return;
  }
  void import("temml").then((module) => {
    temml = module.default;
    typeset(tex, element, display);
  });
}

export function Tex({ tex, display }: { tex: string; display?: boolean }) {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (element.current) typeset(tex, element.current, display);
  }, [tex, display]);
  return <span ref={element} class={display ? "tex display" : "tex"} />;
}

/** Text with TeX between dollar signs. */
export function Prose({ text }: { text: string }) {
  return <>{text.split("$").map((part, index) => (index % 2 ? <Tex key={index} tex={part} /> : part))}</>;
}
