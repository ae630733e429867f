/** Code, which is left as it is, or a citation in one of the forms that models write: [1], [1, 2], [^1], 【1†L4-L9】. */
const CODE_OR_CITATION =
  /(```[\s\S]*?(?:```|$)|`[^`\n]*`?)|( ?)(?:\[(?:\^|source )?([1-9]\d{0,2}(?: ?, ?[1-9]\d{0,2}){0,9})\](?![({])|【(\d{1,3})[^[\]`【】\n]{0,24}】)/gi;
/** Small models cite by copying the start of a source's element from the prompt, in either kind of bracket. */
const COPIED_TAG = /(```[\s\S]*?(?:```|$)|`[^`\n]*`?)|[[<]source n="(\d{1,3})"(?: \w+="[^"\n]*")*\s*\/?[\]>]/g;
/** The end of a text that may yet turn into a citation, into a link, or into a code fence. */
const UNDECIDED = /(?: ?(?:\[[^\]\n]{0,50}\]?|[[<]source n=[^\]>\n]{0,240}[\]>]?|<[a-z ]{0,8}|【[^】\n]{0,28})| |`+)$/;

/** `unsourced` is for an answer that was given nothing to cite, in which argv[1] is an index and [^1] its own footnote. */
function checked(text: string, sources: number, onCitation: () => void, unsourced = false): string {
  return text.replace(CODE_OR_CITATION, (whole, code?: string, space = "", list?: string, single?: string, at = 0) => {
    const isIndex = whole.startsWith("[") && /\w(?:\[\w{1,20}\]){0,5}$/.test(text.slice(Math.max(0, at - 120), at));
    if (code || (unsourced && (isIndex || whole.includes("[^")))) return whole;
    const numbers = (list ?? single ?? "").split(",").map(Number);
    const real = numbers.filter((number) => number >= 1 && number <= sources);
    if (!real.length) return numbers.length > 1 ? whole : ""; // several numbers that cite nothing are just a list
    onCitation();
    return space + real.map((number) => `[${number}]`).join("");
  });
}

function endsInCode(text: string): boolean {
  const last = [...text.matchAll(CODE_OR_CITATION)].at(-1);
  return last?.[1] !== undefined && last.index + last[0].length === text.length;
}

/** Passes a streaming answer through, writing every citation as [n] and dropping those of sources that were never supplied. */
export class CitationFilter {
  cited = false;
  private raw = "";
  private passed = 0;

  /** `sources` rises when a tool finds more. */
  constructor(public sources: number) {}

  push(delta: string): string {
    this.raw += delta;
    const undecided = UNDECIDED.exec(this.raw.slice(-260))?.[0].length ?? 0;
    return this.release(this.raw.slice(0, this.raw.length - undecided));
  }

  flush(): string {
    return this.release(this.raw);
  }

  private release(decided: string): string {
    const text = checked(
      decided.replace(COPIED_TAG, (whole, code?: string, number?: string) =>
        code || !this.sources ? whole : `[${number}]`,
      ),
      this.sources,
      () => {
        this.cited = true;
      },
      this.sources === 0,
    );
    const fresh = text.slice(this.passed);
    this.passed += fresh.length;
    // Finished lines outside code can affect nothing that follows, so they are not scanned again.
    if (decided.endsWith("\n") && !endsInCode(decided)) {
      this.raw = this.raw.slice(decided.length);
      this.passed = 0;
    }
    return fresh;
  }
}

export function withoutCitations(text: string): string {
  return checked(text, 0, () => {});
}
