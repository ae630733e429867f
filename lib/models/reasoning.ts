/** Tells a model's reasoning from its answer, where the server sends both as text. */

const TAGS = [
  ["<think>", "</think>"],
  ["<thinking>", "</thinking>"],
  ["<thought>", "</thought>"],
  ["<reasoning>", "</reasoning>"],
  ["[THINK]", "[/THINK]"],
  ["◁think▷", "◁/think▷"],
] as const;
const OPENING = TAGS.map(([open]) => open);
const CLOSING = TAGS.map(([, close]) => close);
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`?/g;

type State = "start" | "reasoning" | "watching" | "answer";

export interface ReasoningSink {
  text(text: string): void;
  reasoning(text: string): void;
  /** All the text so far has turned out to be reasoning. */
  retract(): void;
}

/** How much of a text's end could be the start of one of the tags. */
function undecidedLength(text: string, tags: readonly string[]): number {
  for (let length = Math.min(text.length, 12); length > 0; length--)
    if (tags.some((tag) => tag.length > length && tag.startsWith(text.slice(-length)))) return length;
  return 0;
}

function findFirst(text: string, tags: readonly string[]): { at: number; tag: string } | undefined {
  const found = tags.map((tag) => ({ at: text.indexOf(tag), tag })).filter(({ at }) => at >= 0);
  return found.sort((a, b) => a.at - b.at)[0];
}

/** Whether a closing tag with no opening one is markup. One in code, or within a sentence, or that closes an example, is quoted. */
function endsReasoning(before: string): boolean {
  const inCode = [...`${before}.`.matchAll(CODE)].some(({ 0: code, index }) => index + code.length > before.length);
  const standsApart = /^[\n.!?。]?$/.test(before.slice(-1));
  return standsApart && !inCode && !OPENING.some((tag) => before.includes(tag));
}

/**
 * Reasoning comes only at the start of a reply, so a tag further on is the answer's own. Where the chat template has
 * written the opening tag, only the closing one arrives, and what was passed on until then is retracted. `untagged`
 * expects that, and passes nothing on as text until the reasoning is over.
 */
export class ReasoningSplitter {
  /** Whether reasoning ended that no tag had opened. */
  sawUntagged = false;
  private state: State = "start";
  /** What a reply is taken for that opens with no tag. */
  private withoutTag: State;
  private closing: readonly string[] = CLOSING;
  private pending = "";
  private passed = "";

  constructor(
    private readonly sink: ReasoningSink,
    untagged = false,
  ) {
    this.withoutTag = untagged ? "reasoning" : "watching";
  }

  /** The server sends reasoning apart. Some leave it in the text too, but then with both of its tags. */
  separateByServer(): void {
    this.withoutTag = "answer";
  }

  push(delta: string): void {
    this.pending += delta;
    if (this.state === "start") this.begin();
    if (this.state === "reasoning") this.reason();
    if (this.state === "watching") this.watch();
    if (this.state === "answer") this.sink.text(this.take(this.pending.length));
  }

  /** A reply that is `whole`, and never closed its reasoning, has no other answer than that. */
  end(whole: boolean): void {
    const rest = this.take(this.pending.length);
    const unclosed = this.state === "reasoning";
    if (unclosed) this.sink.reasoning(rest);
    if (whole || !unclosed) this.sink.text(unclosed ? this.passed + rest : rest);
  }

  private take(length: number): string {
    const taken = this.pending.slice(0, length);
    this.pending = this.pending.slice(length);
    return taken;
  }

  private begin(): void {
    const text = this.pending.trimStart();
    const tags = TAGS.find(([open]) => text.startsWith(open));
    if (tags) {
      this.pending = text.slice(tags[0].length);
      this.closing = [tags[1]];
      this.state = "reasoning";
    } else if (!OPENING.some((open) => open.startsWith(text))) this.state = this.withoutTag;
  }

  private reason(): void {
    const end = findFirst(this.pending, this.closing);
    const thought = this.take(end?.at ?? this.pending.length - undecidedLength(this.pending, this.closing));
    this.passed += thought;
    this.sink.reasoning(thought);
    if (!end) return;
    this.take(end.tag.length);
    this.sawUntagged = this.closing === CLOSING;
    this.state = "answer";
  }

  private watch(): void {
    for (;;) {
      const end = findFirst(this.pending, CLOSING);
      const text = this.take(end?.at ?? this.pending.length - undecidedLength(this.pending, CLOSING));
      this.passed += text;
      const tag = this.take(end?.tag.length ?? 0);
      if (tag && endsReasoning(this.passed)) break;
      this.passed += tag;
      this.sink.text(text + tag);
      if (!tag) return;
    }
    this.sink.retract();
    this.sink.reasoning(this.passed);
    this.sawUntagged = true;
    this.state = "answer";
  }
}

/** The answer in a reply that has arrived whole. */
export function withoutReasoning(reply: string): string {
  let answer = "";
  const splitter = new ReasoningSplitter({
    text(text) {
      answer += text;
    },
    reasoning() {},
    retract() {
      answer = "";
    },
  });
  splitter.push(reply);
  splitter.end(true);
  return answer.trim();
}
