import { heldCopies, storeCopy } from "@/lib/documents/web/copies";
import { FootnoteError, isFootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { clip } from "@/lib/text";
import { isoIn } from "@/lib/time-zones";
import { fetchAddress } from "@/lib/tools/web-pages/fetch";
import { refusalOf } from "@/lib/tools/web-pages/guard";
import { fetchPolicy } from "@/lib/tools/web-pages/policy";
import type { State, Step, TurnContext } from "../state";
import type { Library } from "./library";

/** The pages and files whose addresses the person has typed. */

export interface TypedPages {
  /** The message asks about some address, and does not only mention it. */
  areAsked: boolean;
  /** The addresses that wait for approval. */
  toFetch: string[];
  /** The thread's copies of those that it asks about. */
  documentIds: string[];
  /** Some address in the message, asked about or only mentioned, has no copy. */
  someUnread: boolean;
}

/** The ids of the copies that can be searched. A file may have been fetched, and then have turned out to be damaged or locked. */
export const copiesIn = ({ documents }: Library, pages: TypedPages | undefined): string[] =>
  pages?.documentIds.filter((id) => documents.some((document) => document.id === id)) ?? [];

/** From this age, the person is reminded that a copy is one. */
const STALE_MS = 60 * 60_000;

function notRead(address: string, reason: string): string {
  const shown = Object.assign(new URL(address), { username: "", password: "" }).href;
  return `${clip(shown, 200)} was not read. ${reason}`;
}

/** Finds which addresses have a copy, and which to ask for. It tells the person of the others. Nothing is resolved or sent. */
export async function sortAddresses(
  { asked, mentioned }: { asked: string[]; mentioned: string[] },
  fetching: State["fetching"],
  { actor, threadId, live }: TurnContext,
  timeZone: string | undefined,
): Promise<TypedPages | undefined> {
  if (!asked.length && !mentioned.length) return undefined;
  const held = await heldCopies(actor, threadId, [...asked, ...mentioned]);
  const policy = fetchPolicy();
  const refusal = (address: string): string | undefined => refusalOf(new URL(address), policy);
  const fetchable: string[] = [];
  for (const address of asked) {
    const [copy, refused] = [held.get(address), refusal(address)];
    if (copy && fetching !== "done" && Date.now() - copy.fetchedAt.getTime() > STALE_MS)
      live.notice(
        `This is from the copy of ${clip(address, 200)} that was made on ${isoIn(copy.fetchedAt, timeZone).slice(0, 10)}. To have it fetched again, take it off the thread.`,
      );
    if (copy) continue;
    if (refused) live.notice(notRead(address, refused));
    else if (fetchable.push(address) > LIMITS.fetchedAddresses)
      live.notice(notRead(address, `At most ${LIMITS.fetchedAddresses} addresses are fetched for one message.`));
    else if (fetching === "declined") live.notice(notRead(address, "You chose not to fetch it."));
  }
  const passedOver = mentioned.find((address) => !held.has(address) && !refusal(address));
  if (passedOver) live.notice(notRead(passedOver, "To have it read, send the address by itself."));
  return {
    areAsked: asked.length > 0,
    toFetch: fetching === "unasked" ? fetchable.slice(0, LIMITS.fetchedAddresses) : [],
    documentIds: [...new Set(asked.flatMap((address) => held.get(address)?.id ?? []))],
    someUnread: [...asked, ...mentioned].some((address) => !held.has(address)),
  };
}

async function fetchPage(address: string, { actor, threadId, live }: TurnContext): Promise<void> {
  const { signal } = live;
  const limits = { policy: fetchPolicy(), bytes: LIMITS.fileBytes, seconds: LIMITS.fetchSeconds, signal };
  const { document, mayNeedScripts } = await fetchAddress(address, limits, (download) =>
    storeCopy(actor, threadId, address, download, signal),
  );
  if (mayNeedScripts)
    live.notice(`“${document.name}” has very little text. The rest may need its scripts, and Footnote runs none.`);
}

/** Makes documents of the addresses in the approval, and of no others. If none can be read, the answer fails with the causes. */
export const fetchPages: Step = async (_state, turn) => {
  const { live, approvedAddresses: addresses = [] } = turn;
  const hosts = new Set(addresses.map((address) => new URL(address).host));
  live.step(`Fetching from ${new Intl.ListFormat("en-GB").format(hosts)}`);
  const outcomes = await Promise.allSettled(addresses.map((address) => fetchPage(address, turn)));
  const failures = outcomes.flatMap((outcome, at) => {
    if (outcome.status === "fulfilled") return [];
    if (!isFootnoteError(outcome.reason)) throw outcome.reason;
    return notRead(addresses[at] ?? "", outcome.reason.message);
  });
  if (failures.length === addresses.length) throw new FootnoteError("provider_failed", failures.join(" "));
  for (const failure of failures) live.notice(failure);
  return { fetching: "done" };
};

/** All that was asked for is what an unread page holds. A small model would make that up from the address, whatever it is told. */
export const needsUnreadPage = ({ pages, plan, understanding: { task, ownText } }: State): boolean =>
  Boolean(pages?.areAsked) && plan.path === "direct" && !ownText && (task === "summarise" || task === "list");

export const sayUnread: Step = async (_state, { live }) => {
  live.describe({ route: "direct" });
  await live.recordSources([]);
  live.write("That page was not read, so I cannot say what is in it.");
  return { answered: true };
};
