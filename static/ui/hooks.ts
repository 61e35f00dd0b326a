import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** An element's size, kept current. */
export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) }),
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return size;
}

/** `value`, changing at most once every `milliseconds` and always ending on the latest. */
export function useThrottled<Value>(value: Value, milliseconds: number): Value {
  const [, redraw] = useState(0);
  const held = useRef({ value, since: -Infinity }).current;
  if (held.value !== value && performance.now() - held.since >= milliseconds) {
    Object.assign(held, { value, since: performance.now() });
  }
  useEffect(() => {
    if (held.value === value) return;
    const timer = setTimeout(() => redraw(performance.now()), held.since + milliseconds + 2 - performance.now());
    return () => clearTimeout(timer);
  });
  return held.value;
}
