import { useEffect, useMemo, useState } from "preact/hooks";
import { messageOf } from "../api/http";

interface Task<Result> {
  result?: Result;
  error?: string;
  /** False while the result, if there is one, belongs to earlier inputs. */
  current: boolean;
}

/** Does `work` whenever `inputs` change, and aborts the work that they replace. */
export function useTask<Result>(work: (signal: AbortSignal) => Promise<Result>, inputs: unknown[]): Task<Result> {
  const controller = useMemo(() => new AbortController(), inputs);
  const [done, setDone] = useState<{ by?: AbortController; result?: Result; error?: string }>({});
  useEffect(() => {
    const finish = (outcome: object) => controller.signal.aborted || setDone({ by: controller, ...outcome });
    work(controller.signal).then(
      (result) => finish({ result }),
      (error) => finish({ error: messageOf(error) }),
    );
    return () => controller.abort();
  }, [controller]);
  return { result: done.result, error: done.error, current: done.by === controller };
}
