import { useLayoutEffect } from "preact/hooks";

/** Hands over a file or text that is dropped or pasted on the page, but not text meant for a box. */
export function useDropped(take: ((content: File | string) => void) | null): void {
  useLayoutEffect(() => {
    if (!take) return;
    const stop = new AbortController();
    function receive(event: Event, data: DataTransfer | null) {
      const inBox = event.target instanceof Element && event.target.matches("input, textarea");
      // A spreadsheet copies a picture of its cells along with their text.
      const text = data?.getData("text/plain");
      const file = data?.files[0];
      const content = file && (!text || !file.type.startsWith("image/")) ? file : !inBox && text;
      if (!content) return;
      event.preventDefault();
      take?.(content);
    }
    addEventListener("dragover", (event) => event.preventDefault(), stop);
    addEventListener("drop", (event) => receive(event, event.dataTransfer), stop);
    addEventListener("paste", (event) => receive(event, event.clipboardData), stop);
    return () => stop.abort();
  }, [take]);
}
