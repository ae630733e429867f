import { FootnoteError } from "@/lib/errors";

const WHOLE_DIGITS = 12;
/** ISO 4217's minor units. Intl's follow custom instead (none for HUF or IDR), and change from one Node to the next. */
const NO_DECIMALS = new Set("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF".split(" "));
const THREE_DECIMALS = new Set("BHD IQD JOD KWD LYD OMR TND".split(" "));

/** The ways of writing an amount that have one meaning. Each captures the whole part and the decimals. */
const NOTATIONS = [
  /^(\d+)(?:\.(\d+))?$/,
  /^()\.(\d+)$/,
  /^(\d+),(\d{1,2})$/,
  /^([1-9]\d{0,2}(?:,\d{3})+)\.(\d+)$/,
  /^([1-9]\d{0,2}(?:,\d{3}){2,})$/,
  /^([1-9]\d{0,2}(?:\.\d{3})+),(\d+)$/,
];

let currencies: Set<string> | undefined;

export function isCurrency(code: string): boolean {
  currencies ??= new Set(Intl.supportedValuesOf("currency"));
  return currencies.has(code);
}

function decimalsOf(currency: string): number {
  return NO_DECIMALS.has(currency) ? 0 : THREE_DECIMALS.has(currency) ? 3 : 2;
}

/** Gives a plain decimal its currency's number of places. Only zeros are added or dropped. */
export function formatAmount(decimal: string, currency: string): string {
  const [whole, fraction = ""] = decimal.split(".");
  const places = fraction.replace(/0+$/, "").padEnd(decimalsOf(currency), "0");
  return places ? `${whole}.${places}` : `${whole}`;
}

function refusal(problem: string): FootnoteError {
  return new FootnoteError("invalid_request", `amount: ${problem}`);
}

/** Reads an amount as a plain decimal. Whatever would need rounding or a guess is refused. */
export function parseAmount(written: string, currency: string): string {
  const digits = written.replace(/^[-−+]/, "");
  const [, grouped, fraction = ""] = NOTATIONS.map((notation) => notation.exec(digits)).find(Boolean) ?? [];
  if (grouped === undefined) {
    throw refusal(
      `"${written}" is unclear. Send digits with a decimal point and no separators or symbols, as in 1234.50.`,
    );
  }
  const whole = grouped.replace(/\D/g, "").replace(/^0+/, "");
  if (whole.length > WHOLE_DIGITS) throw refusal(`can have at most ${WHOLE_DIGITS} digits before the decimal point.`);

  const decimals = decimalsOf(currency);
  // Spare zeros are harmless, except in "1.500", which is how much of the world writes 1500.
  const needed = fraction.length === 3 ? 3 : fraction.replace(/0+$/, "").length;
  if (needed > decimals) {
    throw refusal(
      `${currency} has ${decimals || "no"} decimals, so ${written} is not exact. Check the amount and currency.`,
    );
  }
  if (!/[1-9]/.test(digits)) throw refusal("cannot be zero.");
  return formatAmount(`${/^[-−]/.test(written) ? "-" : ""}${whole || "0"}.${fraction}`, currency);
}
