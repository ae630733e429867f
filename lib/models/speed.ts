import { singleton } from "@/lib/singleton";
import type { ChatModel } from "./chat-model";
import { type Learned, learn, learnAndShare, learned, sharedFacts } from "./learned";
import { serverId } from "./servers";

/** In tokens a second. */
export interface Speed {
  read: number;
  write: number;
  /** False while these are assumptions. */
  measured: boolean;
}

const SAMPLES = 5;
/** With fewer tokens, the time is mostly the request's own. */
const LEAST = { read: 100, write: 8 };
/** Below either of these, a call takes long enough to plan around. */
const SLOW = { read: 500, write: 20 };

const median = (values: number[] = []): number | undefined => values.toSorted((a, b) => a - b)[values.length >> 1];

export function measuredSpeed({ reads, writes }: Learned, assumed: Omit<Speed, "measured">): Speed {
  return {
    read: median(reads) ?? assumed.read,
    write: median(writes) ?? assumed.write,
    measured: Boolean(reads ?? writes),
  };
}

export const isSlow = ({ read, write, measured }: Speed): boolean =>
  measured && (read < SLOW.read || write < SLOW.write);

export function secondsFor({ read, write }: Speed, promptTokens: number, outputTokens: number): number {
  return promptTokens / read + outputTokens / write;
}

/** The tokens that a reply read and wrote, each with the seconds that they took. */
export type Timing = Record<"read" | "write", { tokens: number; seconds: number }>;

export function learnSpeed(model: ChatModel, timing: Timing): void {
  const add = (kind: keyof Timing, earlier?: number[]): number[] | undefined => {
    const { tokens, seconds } = timing[kind];
    return tokens < LEAST[kind] ? earlier : [...(earlier ?? []), tokens / Math.max(seconds, 0.001)].slice(-SAMPLES);
  };
  const { reads, writes } = learned(model);
  const facts = { reads: add("read", reads), writes: add("write", writes) };
  learn(model, facts);
  // The worker plans by a slow model's speed too. It is stored only when it has moved by half.
  const { local, speed } = model.profile;
  const shared = measuredSpeed(sharedFacts(model), speed);
  const moved = (kind: keyof Timing): boolean => Math.max(speed[kind] / shared[kind], shared[kind] / speed[kind]) > 1.5;
  const isNews = shared.measured ? moved("read") || moved("write") : true;
  if (local && isNews && (isSlow(speed) || isSlow(shared) || (speed.measured && model.profile.slots === 1)))
    learnAndShare(model, facts);
}

export interface Place {
  /** How long the calls before it may keep the server busy. Zero where a slot was free. */
  waitSeconds: number;
  /** Whether no other call of this process has shared the server with it, so that its time is the model's own. */
  alone: boolean;
  leave(): void;
}

/** Notes that a call, which may take so many seconds, is on its way to the model's server. */
export function takePlace(model: ChatModel, seconds: number): Place {
  const servers = singleton("calls in flight", () => new Map<string, Map<Place, number>>());
  const calls = servers.get(serverId(model.server)) ?? new Map<Place, number>();
  servers.set(serverId(model.server), calls);
  const { slots } = model.profile;
  const ahead = calls.size < slots ? 0 : calls.values().reduce((sum, each) => sum + each, 0);
  const place: Place = { waitSeconds: ahead / slots, alone: !calls.size, leave: () => calls.delete(place) };
  for (const other of calls.keys()) other.alone = false;
  calls.set(place, seconds);
  return place;
}
