import { unavailable } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { liveRuns } from "./store";

const door = (): { entering: number; closed: boolean } =>
  singleton("runs' door", () => ({ entering: 0, closed: false }));

export const NO_PLACE = "This server is writing as many answers as it can, so nothing was sent. Try again in a moment.";

export const isFull = (): boolean => liveRuns().size + door().entering >= settings().FOOTNOTE_MAX_ANSWERS;

/** Lets a run begin if this process has room for one. A refusal comes before anything is read or stored. */
export async function withPlace(begin: () => Promise<string>): Promise<string> {
  const state = door();
  if (state.closed) throw unavailable("This server is shutting down, so nothing was sent. Try again in a moment.");
  if (isFull()) throw unavailable(NO_PLACE);
  state.entering++;
  try {
    return await begin();
  } finally {
    state.entering--;
  }
}

/** For a server that is shutting down. */
export function admitNoMoreRuns(): void {
  door().closed = true;
}
