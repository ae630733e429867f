import type { ParagraphRole } from "../flow";
import type { Look } from "../words";
import { bounded, type Element } from "../xml";
import { DEEPEST_TABLE, type Story } from "./story";

/** What holds between a pair of braces. A group begins as a copy of the one around it, so no field is changed in place. */
export interface Group {
  story: Story;
  /** Takes the text in place of the story. Null drops it, though groups within are still looked at. */
  sink?: ((text: string) => void) | null;
  look: Look;
  isDeleted?: boolean;
  font?: number;
  /** How many characters stand in for each `\u`, for programs that do not know Unicode. */
  standIns: number;
  paragraph: { style?: number; outline?: number; listLevel?: number; depth?: number };
  field?: { code: string; look?: Look };
  equation?: Element;
  within?: "fonts" | "styles" | "nested row";
  onEnd?(): void;
}

const LOOKS = new Map<string, keyof Look>([
  ["b", "bold"],
  ["i", "italic"],
  ["strike", "struck"],
  ["striked", "struck"],
  ["v", "hidden"],
  ["super", "raised"],
]);

/** Applies a control word, if it formats characters or a paragraph. */
export function format(group: Group, word: string, value: number | undefined): void {
  const trait = LOOKS.get(word);
  if (trait) group.look = { ...group.look, [trait]: value !== 0 };
  else if (word === "nosupersub" || word === "sub") group.look = { ...group.look, raised: false };
  else if (word === "plain") Object.assign(group, { look: {}, font: undefined, isDeleted: false });
  else if (word === "deleted" || word === "mvf") group.isDeleted = value !== 0;
  else if (word === "f") group.font = value;
  else if (word === "uc") group.standIns = value ?? 1;
  else if (word === "pard") group.paragraph = {};
  else if (word === "s") group.paragraph = { ...group.paragraph, style: value };
  else if (word === "outlinelevel") group.paragraph = { ...group.paragraph, outline: value };
  else if (word === "ilvl") group.paragraph = { ...group.paragraph, listLevel: bounded(value, 0, 8) };
  else if (word === "intbl") group.paragraph = { ...group.paragraph, depth: group.paragraph.depth || 1 };
  else if (word === "itap") group.paragraph = { ...group.paragraph, depth: bounded(value, 0, DEEPEST_TABLE) };
}

/** An outline level counts from 0, and 9 is body text. */
export const roleOfOutline = ({ paragraph: { outline } }: Group): ParagraphRole | undefined =>
  outline !== undefined && outline >= 0 && outline < 9 ? { kind: "heading", level: outline + 1 } : undefined;
