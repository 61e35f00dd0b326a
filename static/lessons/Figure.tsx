import { useEffect, useRef, useState } from "preact/hooks";
import { callJson, messageOf } from "../api/http";
import { Notice } from "../ui/Notice";
import { type Picking, StillGrid } from "./Board";
import { Graph } from "./Graph";
import { type Knob, KnobControl } from "./Knobs";
import type { Part } from "./parts";
import { Runs } from "./Runs";
import { Text } from "./Text";
import { useInView } from "./useInView";

interface Reply {
  address: string;
  parts?: Part[];
  problem?: string;
}

/** One request is out at a time, so a dragged slider skips the positions that it has already left. */
function useParts(address: string, wanted?: boolean) {
  const [reply, setReply] = useState<Reply | null>(null);
  const [delay, setDelay] = useState<string | null>(null);
  const asking = useRef(false);
  useEffect(() => {
    if (!wanted || asking.current || reply?.address === address) return;
    asking.current = true;
    void callJson<Part[]>(address, { onBusy: setDelay })
      .then(
        (parts) => ({ parts }),
        (error) => ({ problem: messageOf(error) }),
      )
      .then((outcome) => {
        asking.current = false;
        setDelay(null);
        setReply({ address, ...outcome });
      });
  }, [address, wanted, reply]);
  return { ...reply, delay, current: reply?.address === address, retry: () => setReply(null) };
}

/** Knobs, over the parts that the server works out for their positions. */
export function Figure({ path, knobs }: { path: string; knobs: Knob[] }) {
  const frame = useRef<HTMLDivElement>(null);
  const [positions, setPositions] = useState(knobs.map(({ start }) => start));
  const inView = useInView(frame);
  const address = `${path}?${positions.map((at) => `at=${at}`).join("&")}`;
  const { parts, problem, delay, current, retry } = useParts(address, inView);
  const turn = (index: number, at: number) => setPositions((now) => now.with(index, at));

  const picker = knobs.findIndex(({ kind }) => kind === "cell");
  const states = knobs[picker]?.names.map(Number);
  const picking: Picking | undefined = states && {
    chosen: states[positions[picker]],
    onChoose: (state) => state !== null && states.includes(state) && turn(picker, states.indexOf(state)),
  };
  return (
    <div ref={frame}>
      <div class="knobs">
        {knobs.map((knob, index) => (
          <KnobControl key={knob.label} knob={knob} at={positions[index]} onTurn={(at) => turn(index, at)} />
        ))}
      </div>
      {delay && (
        <Notice>
          <p>{delay}</p>
        </Notice>
      )}
      <div class={parts ? "parts" : "parts waiting"} aria-busy={inView && !current}>
        {parts?.map((part, index) => (
          <PartView key={index} part={part} picking={picking} />
        ))}
        {problem && (
          <Notice tone="error">
            <p>This figure could not be drawn. {problem}</p>
            <button type="button" onClick={retry}>
              Try again
            </button>
          </Notice>
        )}
        {!parts && !problem && <p class="muted">Working it out…</p>}
      </div>
    </div>
  );
}

function PartView({ part, picking }: { part: Part; picking?: Picking }) {
  switch (part.kind) {
    case "text":
      return <Text html={part.html} />;
    case "grid":
      return <StillGrid part={part} picking={picking} />;
    case "player":
      return <Runs key={part.openings.length} part={part} />;
    default:
      return <Graph part={part} />;
  }
}
