import { useLayoutEffect, useRef } from "preact/hooks";

let temml: typeof import("temml").default | undefined;

/** Typesets TeX into an element. The typesetter is large, so it is fetched on first use. */
export function typeset(tex: string, element: HTMLElement, display = false): void {
  if (temml) {
    // Inline mode with display style, because only inline maths can break across lines.
    temml.render(tex, element, { wrap: "tex", throwOnError: false });
    if (display) element.firstElementChild?.setAttribute("displaystyle", "true");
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
