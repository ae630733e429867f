import type postgres from "postgres";
import type { Transaction } from "@/lib/db/client";
import { FootnoteError } from "@/lib/errors";
import { category, day, described, description, optional } from "./fields";
import type { Input } from "./tool";

export const filters = {
  from: described(optional(day), "YYYY-MM-DD"),
  to: described(optional(day), "Inclusive"),
  category: optional(category),
  text: described(optional(description), "To search for"),
};

/** The condition that the filters stand for. Both dates are included, and `text` has no wildcards. */
export function matching(tx: Transaction, { from, to, category, text }: Input<typeof filters>): postgres.Fragment {
  if (from && to && from > to) throw new FootnoteError("invalid_request", "from: cannot be later than to.");
  return tx`true
    ${from ? tx`and date >= ${from}::text::date` : tx``}
    ${to ? tx`and date <= ${to}::text::date` : tx``}
    ${category ? tx`and lower(category) = lower(${category})` : tx``}
    ${text ? tx`and (strpos(lower(description), lower(${text})) > 0 or strpos(lower(category), lower(${text})) > 0)` : tx``}`;
}
