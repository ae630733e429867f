import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { FootnoteError } from "@/lib/errors";
import { placeOf, type Settings, settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { defineTool } from "@/lib/tools/tool";

const CACHE_MS = 60_000;
/** The free plan takes one request a second. */
const SPACING_MS = 1_100;

const ASKS_FOR_PRICE = [
  /\b(?:[Ss]tock|[Ss]hare) (?:price|quote)|\b(?:[Tt]icker|trading at)\b/,
  /(?<!^|[.?!] )\b[A-Z]\w+(?:'s)? (?:stock|shares)\b(?! (?:market|exchange|option|split))|^[A-Z]\w+ stock\W*$/,
  /\bhow(?:'s| is| are) \w+ (?:stock|shares) doing|\bprice of \w+ (?:stock|shares)\b/,
  /(?:\$|\b(?:price of|quote for) )[A-Z]{2,5}\b|\b[A-Z]{2,5} (?:price|quote)\b/,
];

const amount = z
  .string()
  .regex(/^-?\d{1,15}(\.\d{1,8})?%?$/)
  .transform((text) => text.replace(/(?<=\.\d\d+?)0+(?=%?$)/, ""));
const quoteSchema = z
  .object({
    "05. price": amount,
    "07. latest trading day": z.iso.date(),
    "08. previous close": amount.optional().catch(undefined),
    "09. change": amount.optional().catch(undefined),
    "10. change percent": amount.optional().catch(undefined),
  })
  .transform((quote) => ({
    price: quote["05. price"],
    tradingDay: quote["07. latest trading day"],
    previousClose: quote["08. previous close"],
    change: quote["09. change"],
    changePercent: quote["10. change percent"],
  }));
type Quote = z.output<typeof quoteSchema>;

const failed = (message: string): FootnoteError => new FootnoteError("provider_failed", message);

/** Failures come as HTTP 200, and one repeats the key, so none of their words are passed on. */
function whyNot(body: Record<string, unknown>, symbol: string): string {
  const words = String(body.Information ?? body.Note ?? body["Error Message"] ?? "");
  if (/per (second|minute)/i.test(words)) return "Alpha Vantage is limiting requests. Try again in a minute.";
  if (/per day|rate limit/i.test(words)) return "Today’s allowance at Alpha Vantage is used up. Try again tomorrow.";
  if (/api ?key/i.test(words)) return `Alpha Vantage refused the key. Check ${placeOf("STOCK_API_KEY")}.`;
  if ("Error Message" in body || JSON.stringify(body["Global Quote"]) === "{}")
    return `Alpha Vantage has no price for ${symbol}. Check the symbol: outside the US it ends in the exchange, as in TSCO.LON.`;
  return "Alpha Vantage sent no usable price. Try again later.";
}

export async function fetchQuote(symbol: string, at: Settings, signal: AbortSignal): Promise<Quote> {
  const query = new URLSearchParams({ function: "GLOBAL_QUOTE", symbol, apikey: at.STOCK_API_KEY ?? "" });
  const response = await fetch(`${at.STOCK_BASE_URL.replace(/\/query$/, "")}/query?${query}`, { signal }).catch(() => {
    throw failed("Alpha Vantage could not be reached. Check your connection, then try again.");
  });
  const body = Object(await response.json().catch(() => ({})));
  const { data } = quoteSchema.safeParse(body["Global Quote"]);
  if (!data) throw failed(whyNot(body, symbol));
  return data;
}

async function quoteOf(symbol: string, signal: AbortSignal): Promise<Quote> {
  const recent = singleton("stock prices", () => ({
    quotes: new LRUCache<string, Quote>({ max: 200, ttl: CACHE_MS }),
    nextAt: 0,
  }));
  const cached = recent.quotes.get(symbol);
  if (cached) return cached;
  const wait = Math.max(0, recent.nextAt - Date.now());
  recent.nextAt = Date.now() + wait + SPACING_MS;
  await sleep(wait, undefined, { signal });
  const quote = await fetchQuote(symbol, settings(), signal);
  recent.quotes.set(symbol, quote);
  return quote;
}

const signed = (text: string): string => (text.startsWith("-") ? `−${text.slice(1)}` : `+${text}`);

export const stockPrice = defineTool({
  name: "stock_price",
  title: "Stock price",
  description:
    "The latest price of a company's shares, in its stock exchange's currency. It is not live: always give the trading day.",
  input: z.object({
    symbol: z
      .string()
      .trim()
      .toUpperCase()
      .refine((symbol) => /^[A-Z0-9][A-Z0-9.:-]{0,19}$/.test(symbol), "must be a ticker symbol, such as IBM")
      .describe("Ticker, such as IBM or TSCO.LON"),
  }),
  cue: new RegExp(ASKS_FOR_PRICE.map(({ source }) => source).join("|")),
  readOnly: true,
  lacks: () =>
    settings().STOCK_API_KEY ? undefined : "Stock prices need an Alpha Vantage key, which is added in Settings.",
  run: async ({ symbol }, { signal }) => ({ symbol, ...(await quoteOf(symbol, signal)) }),
  show: ({ symbol, price, tradingDay, change, changePercent }) => [
    {
      type: "figure",
      label: symbol,
      value: price,
      notes: [
        ...(change && changePercent ? [`${signed(change)} (${signed(changePercent)})`] : []),
        `Trading day ${new Date(tradingDay).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" })}`,
        "In the exchange’s currency",
      ],
    },
  ],
});
