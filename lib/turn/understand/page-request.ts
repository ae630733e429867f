import type { Actor } from "@/lib/db/client";
import { rememberRequest } from "@/lib/memory/requests";
import { oneLine } from "@/lib/text";
import type { Span } from "@/lib/turn/evidence/sources";
import { addressesIn, type WrittenAddress } from "./addresses";
import { classify, classifyByWords, type Kind, likeliest } from "./classifier";
import { type Request, readRequest } from "./request";
import { type Task, type Understanding, understandLocally } from "./understanding";

/** Whether a message asks about the web addresses in it, and what it asks. */

export interface PageRequest {
  addresses: string[];
  /** Without the addresses, unless the message has nothing else. */
  request: Request;
  understanding: Understanding;
}

/** The classifier knows no addresses. It tells what is asked if each is a file's name, and whether anything is if each is a site's. */
const [AS_FILE, AS_SITE] = ["page.pdf", "example.com"];
/** From these likelihoods up, such a message only mentions its addresses. */
const ONLY_MENTIONS: [Kind, number][] = [
  ["statement", 0.7],
  ["activity", 0.7],
  ["action", 0.8],
  ["forget", 0.7],
];
const ONLY_CHAT = 0.8;
/** These stand. Any other, such as that of "have a look at…", is taken to be about all of the page. */
const READING_TASKS: Task[] = ["question", "write", "summarise", "list", "compare"];
/** Among several lines, one that is less plainly a request may be a log's. */
const ASKING_LINE = 0.5;
/** A line with a number or a label at most, as in "2. Theirs: https://…". */
const LISTED = /^[^\p{L}]*(\p{L}[^:]{0,30}:)?[^\p{L}]*$/u;

const withoutFiles = (text: string): string => oneLine(text.replaceAll(AS_FILE, ""));
const hasWords = (text: string): boolean => /\p{L}/u.test(withoutFiles(text));

interface Masked {
  text: string;
  /** Where each address is in `text`. */
  places: number[];
  /** The place in the message of a place in `text`. */
  original(at: number): number;
}

function mask(message: string, written: WrittenAddress[]): Masked {
  const places: number[] = [];
  let [text, from] = ["", 0];
  for (const { span } of written) {
    text += message.slice(from, span[0]);
    places.push(text.length);
    [text, from] = [text + AS_FILE, span[1]];
  }
  const original = (at: number): number =>
    written.reduce((sum, { span }, n) => sum + ((places[n] ?? at) < at ? span[1] - span[0] - AS_FILE.length : 0), at);
  return { text: text + message.slice(from), places, original };
}

const lineAt = (text: string, at: number): string => text.slice(text.lastIndexOf("\n", at) + 1).split("\n", 1)[0] ?? "";

/** Beside pasted text, an address counts only on the side where the request is. */
function isInRequest(text: string, at: number, pasted: Span | undefined): boolean {
  if (pasted)
    return at < pasted[0] ? hasWords(text.slice(0, pasted[0])) : at >= pasted[1] && hasWords(text.slice(pasted[1]));
  const line = lineAt(text, at);
  if (LISTED.test(withoutFiles(line)) || text.split("\n").filter(hasWords).length === 1) return true;
  const read = classifyByWords(line);
  return likeliest(read) !== "text" && read.kinds[likeliest(read)] >= ASKING_LINE;
}

async function asksNothing(actor: Actor, { text, classification }: Request): Promise<boolean> {
  if (classification.kinds.chat >= ONLY_CHAT) return true;
  const { kinds } = await classify(actor, text.replaceAll(AS_FILE, AS_SITE));
  return ONLY_MENTIONS.some(([kind, least]) => kinds[kind] >= least);
}

/** `mentioned` are the addresses outside code and pasted text that it does not ask about. */
export async function readPageRequest(
  actor: Actor,
  message: string,
  hasHistory: boolean,
): Promise<{ asked?: PageRequest; mentioned: string[] }> {
  const written = addressesIn(message);
  if (!written.length || rememberRequest(message)) return { mentioned: [] };
  const { text, places, original } = mask(message, written);
  // A line of addresses alone would pass for pasted text.
  const worded = text.replace(/^.+$/gm, (line) =>
    hasWords(line) || !line.includes(AS_FILE) ? line : " ".repeat(line.length),
  );
  const read = await readRequest(actor, worded);
  const own = understandLocally(worded, read, hasHistory);
  const isBare = !hasWords(text);
  const onlyMentions = !isBare && (await asksNothing(actor, read));
  const all = [...new Set(written.map(({ address }) => address))];
  const addresses = all.filter(
    (address) =>
      isBare ||
      (!onlyMentions &&
        written.some((each, n) => each.address === address && isInRequest(text, places[n] ?? 0, read.pasted))),
  );
  const mentioned = read.pasted ? [] : all.filter((address) => !addresses.includes(address));
  if (!addresses.length) return { mentioned };

  const pasted = read.pasted && (read.pasted.map(original) as Span);
  const task = !isBare && READING_TASKS.includes(own.task) ? {} : ({ task: "summarise", whole: true } as const);
  return {
    mentioned,
    asked: {
      addresses,
      request: { ...read, text: isBare ? addresses.join(" ") : withoutFiles(read.text), pasted },
      understanding: { ...own, ...task, ...(isBare && { confidence: 1, followsUp: false }), general: false },
    },
  };
}
