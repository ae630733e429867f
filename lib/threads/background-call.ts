import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { asServer } from "@/lib/db/client";
import { Postponed } from "@/lib/db/jobs";
import { askFastModel, type Question } from "@/lib/models/ask";
import type { ChatModel, ModelChoice } from "@/lib/models/chat-model";
import { modelFor } from "@/lib/models/choose";
import { serverId } from "@/lib/models/servers";
import { isSlow } from "@/lib/models/speed";
import { singleton } from "@/lib/singleton";

/** Calls that nobody waits for: titles, summaries and extraction. They give way where they would hold a person up. */

const LOOK_INTERVAL_MS = 250;

/** Several slots on slow hardware only share its speed. */
const servesOneAtATime = ({ profile: { slots, local, speed } }: ChatModel): boolean =>
  slots === 1 || (local && isSlow(speed));

/** Whether anyone, in any process, is waiting for an answer from this model's server. */
async function isAwaited({ server }: ChatModel): Promise<boolean> {
  const runs = await asServer(
    (tx) => tx`
      select from runs r join threads t on t.id = r.thread_id
      where r.status = 'running' and r.lease_until > now() and t.sent_to->>'server' = ${serverId(server)}
        and not exists (select from messages where id = r.answer_id and details ? 'awaitsJobs') limit 1`,
  );
  return runs.count > 0;
}

/** Calls that wait in line share one look, since their own would take the processor from the model. */
function isAwaitedInAMoment(model: ChatModel): Promise<boolean> {
  const [looks, id] = [
    singleton("looks for waiting answers", () => new Map<string, Promise<boolean>>()),
    serverId(model.server),
  ];
  const look =
    looks.get(id) ??
    sleep(LOOK_INTERVAL_MS)
      .then(() => isAwaited(model))
      .finally(() => looks.delete(id));
  looks.set(id, look);
  return look;
}

/** The fast model, if there is one that works. Postpones the job while someone is waiting for it. */
export async function backgroundModel(choice: ModelChoice | null): Promise<ChatModel | undefined> {
  const model = await modelFor("fast", choice).catch(() => undefined);
  if (model && servesOneAtATime(model) && (await isAwaited(model))) throw new Postponed();
  return model;
}

/** Asks the fast model from a job. If someone asks it a question meanwhile, the call is dropped and the job postponed. */
export async function askInBackground<Schema extends z.ZodType>(
  question: Omit<Question<Schema>, "urgency" | "signal">,
): Promise<z.output<Schema> | undefined> {
  const model = await backgroundModel(question.choice);
  if (!model) return undefined;
  const call = new AbortController();
  async function giveWay(model: ChatModel): Promise<void> {
    while (!call.signal.aborted) if (await isAwaitedInAMoment(model)) call.abort(new Postponed());
  }
  if (servesOneAtATime(model)) giveWay(model).catch(() => {});
  try {
    return await askFastModel({ ...question, urgency: "patient", signal: call.signal });
  } finally {
    call.abort();
  }
}
