import { count } from "@/lib/text";

/** How much of what a message asked about has been read, so that the model and the person can be told. */
export interface Coverage {
  /** `search` looked for an answer. The others were asked for whole: if not all fits, a `sample` is even, and `matches` are the likeliest. */
  method: "search" | "sample" | "matches";
  /** The passages that there are to read: of the documents, or of the part that was named. */
  total: number;
  isPart: boolean;
  /** By `keyOf`: what stands for a passage in the prompt, after `read` passages have been read in parts. */
  notes?: { texts: Map<string, string>; read: number };
}

interface Statement {
  toModel: string;
  toPerson?: string;
}

const SAY_SO = "Say that your answer may be incomplete.";

function ofNotes({ method, total }: Coverage, read: number, offered: number, included: number): Statement {
  const unread = read < total ? `This draws on ${read} of ${count(total, "passage")}.` : "";
  const unsent =
    included < offered && method === "matches"
      ? `Only ${included} of ${offered} matching passages fit in one answer. Ask about fewer pages for the rest.`
      : "";
  const toPerson = [unread, unsent].filter(Boolean).join(" ") || undefined;
  const unsentToModel = included < offered ? ` Only ${included} of the ${offered} notes fit here.` : "";
  return {
    toModel: `The sources are notes from reading ${read} of the ${total} passages, in order.${unsentToModel}${toPerson ? ` ${SAY_SO}` : ""}`,
    toPerson,
  };
}

/** What to say of a prompt that holds `included` of the `offered` passages. */
export function describeCoverage(coverage: Coverage, offered: number, included: number): Statement {
  const { method, total, isPart, notes } = coverage;
  if (notes) return ofNotes(coverage, notes.read, offered, included);
  if (included >= total)
    return {
      toModel: `The sources hold the whole text of ${isPart ? "the part that is asked about" : "the documents"}.`,
    };
  const share = `${included} of ${count(total, "passage")}`;
  if (method === "search")
    return { toModel: `The sources are ${share}, chosen by a search. The rest has not been read.` };
  const how =
    method === "sample" ? "spread from start to end" : "those that match best, so the answer may be incomplete";
  return { toModel: `The sources are only ${share}. ${SAY_SO}`, toPerson: `This draws on ${share}, ${how}.` };
}
