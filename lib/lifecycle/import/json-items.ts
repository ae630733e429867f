import { JSONParser, TokenType } from "@streamparser/json";
import { isFootnoteError } from "@/lib/errors";
import { LIMITS, sizeOf } from "@/lib/limits";
import { count } from "@/lib/text";
import { decode } from "./decode";
import type { Part } from "./parts";
import { damaged, tooLarge, unusable } from "./refusals";

/** An element of a file that is an array, as exports are, or of a file's `threads`. */
export interface Item {
  list: "root" | "threads";
  index: number;
  value: unknown;
}

/** Far beyond any export. Without them a few kilobytes of ZIP could fill the memory with empty objects. */
const DEEPEST = 1_000;
const MOST_OBJECTS = 3_000_000;

class ItemParser {
  private readonly parser: JSONParser;
  private readonly ready: Item[] = [];
  private items = 0;
  private foundList = false;
  private isManifest = false;
  private depth = 0;
  private key: unknown;
  /** Of the item that is being read. */
  private bytes = 0;
  private objects = 0;

  constructor(
    private readonly name: string,
    list: Item["list"],
  ) {
    const paths = [list === "root" ? "$.*" : "$.threads.*"];
    this.parser = new JSONParser({ paths, keepStack: false, stringBufferSize: 64 * 1024 });
    this.parser.onToken = ({ token, value }) => {
      if (token === TokenType.STRING) this.key = value;
      else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) this.depth--;
      else if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) this.open(token);
    };
    this.parser.onValue = ({ value }) => {
      this.ready.push({ list, index: this.items++, value });
      this.bytes = this.objects = 0;
    };
  }

  private open(token: TokenType): void {
    this.foundList ||=
      token === TokenType.LEFT_BRACKET && (!this.depth || (this.depth === 1 && this.key === "threads"));
    this.isManifest ||= this.depth === 1 && this.key === "data_files";
    if (++this.depth > DEEPEST) throw tooLarge(`${this.name} is nested more than ${count(DEEPEST, "level")} deep.`);
    if (++this.objects > MOST_OBJECTS)
      throw tooLarge(`${this.name} has a conversation made of more than ${count(MOST_OBJECTS, "JSON object")}.`);
  }

  /** Returns the items that this text completes. */
  write(text: string): Item[] {
    const bytes = Buffer.from(text);
    try {
      this.parser.write(bytes);
    } catch (error) {
      // The parser's own message names its states, and can quote the file.
      throw isFootnoteError(error) ? error : damaged(this.name, `its JSON is not valid ${this.place()}`);
    }
    if (!this.ready.length) this.bytes += bytes.length;
    if (this.bytes > LIMITS.importThreadBytes)
      throw tooLarge(
        `${this.name} has a conversation, number ${this.items + 1}, that is larger than ${sizeOf(LIMITS.importThreadBytes)}. Remove or split it.`,
      );
    return this.ready.splice(0);
  }

  end(): void {
    if (!this.parser.isEnded) throw damaged(this.name, `it breaks off ${this.place()}`);
    if (!this.foundList && this.isManifest)
      throw unusable(
        `${this.name} is the manifest of a Claude export, and only lists its files. Open it in a text editor, download the ZIP with the conversations from its link under "data_files", and import that ZIP. If there are several, import each.`,
      );
    if (!this.foundList)
      throw unusable(`${this.name} is JSON, but is neither a list of conversations nor {"threads": […]}.`);
  }

  private place(): string {
    return this.items ? `after ${count(this.items, "whole conversation")}` : "before the end of its first conversation";
  }
}

/** Reads a JSON file with one item in memory at a time. */
export async function* jsonItems(part: Part): AsyncGenerator<Item> {
  let parser: ItemParser | undefined;
  for await (const text of decode(part)) {
    if (!parser) {
      const first = text.trimStart()[0];
      if (!first) continue;
      if (first !== "[" && first !== "{")
        throw unusable(`${part.name} is not JSON, nor a ZIP from ChatGPT, Claude or Footnote.`);
      parser = new ItemParser(part.name, first === "[" ? "root" : "threads");
    }
    yield* parser.write(text);
  }
  if (!parser) throw unusable(`${part.name} is empty.`);
  parser.end();
}
