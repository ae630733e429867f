import { useSyncExternalStore } from "react";

const never = (): (() => void) => () => {};

/** Something that only the browser knows, with what stands for it on the server and until the page has come alive. */
export function useBrowserValue<Value extends string | number | boolean>(read: () => Value, meanwhile: Value): Value {
  return useSyncExternalStore(never, read, () => meanwhile);
}
