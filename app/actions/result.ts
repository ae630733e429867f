import { type Actor, browserActor } from "@/app/identity";
import { countRequest } from "@/lib/access/allowances";
import { type ErrorBody, FootnoteError, toErrorBody } from "@/lib/errors";
import { hasAccounts } from "@/lib/settings";

/** Next hides the message of an error that an action throws, so failures are returned. */
export type Result<Value> = { value: Value; error?: undefined } | { error: ErrorBody };

export async function attempt<Value>(work: () => Promise<Value>): Promise<Result<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { error: toErrorBody(error) };
  }
}

export function asPerson<Value>(work: (actor: Actor) => Promise<Value>): Promise<Result<Value>> {
  return attempt(async () => {
    const actor = await browserActor();
    if (!actor)
      throw new FootnoteError(
        "unauthorized",
        `Reload the page, and ${hasAccounts() ? "sign in" : "choose a profile"}.`,
      );
    await countRequest(actor);
    return work(actor);
  });
}
