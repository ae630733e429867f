import { AsyncLocalStorage } from "node:async_hooks";
import { singleton } from "@/lib/singleton";

/** What ties work to the request that caused it. A job carries this to its worker. */
export interface Cause {
  requestId?: string;
  /** The current span, as a W3C trace context. */
  traceparent?: string;
}

const storage = (): AsyncLocalStorage<Cause> => singleton("cause", () => new AsyncLocalStorage());

export const currentCause = (): Cause => storage().getStore() ?? {};

export function causedBy<Result>(cause: Cause, work: () => Result): Result {
  return storage().run(cause, work);
}
