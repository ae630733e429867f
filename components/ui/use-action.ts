import { useCallback, useState } from "react";
import type { Result } from "@/app/actions/result";

export const UNREACHABLE = "Footnote is not answering. Check that it is running, then try again.";

/** Turns a lost connection into a failure like any other. */
export function settle<Value>(call: Promise<Result<Value>>): Promise<Result<Value>> {
  return call.catch(() => ({ error: { code: "unavailable", message: UNREACHABLE } }));
}

export interface Action {
  busy: boolean;
  error: string | undefined;
  /** Awaits a server action, and calls `then` if it succeeded. Resolves to whether it did. */
  run<Value>(call: Promise<Result<Value>>, then?: (value: Value) => void): Promise<boolean>;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error: string | undefined }>({ busy: false, error: undefined });
  const run: Action["run"] = useCallback(async (call, then) => {
    setState({ busy: true, error: undefined });
    const result = await settle(call);
    setState({ busy: false, error: result.error?.message });
    if (!result.error) then?.(result.value);
    return !result.error;
  }, []);
  return { ...state, run };
}
