import { clip, oneLine, pageList } from "@/lib/text";
import type { PlacedBlock } from "./blocks";
import type { View } from "./formats";

/** How the text begins that stands for a picture within a document or on a slide. */
export const PICTURE = "[Picture";

/** 75 is "1:15". */
export function clockTime(seconds: number): string {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (value: number): string => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

/** How the headings of a message and of an attachment begin. */
export const SUBJECT = "Subject: ";
export const ATTACHMENT = "Attachment: ";

/** "minute 4", "minutes 2–5, 9". Takes a recording's parts in order. */
export const minuteList = (parts: number[]): string => pageList(parts).replace("page", "minute");

interface Stretch {
  page: number;
  /** The part's name. */
  label: string | null;
  /** The part's. */
  text: string;
  section: string;
  /** Those that the stretch touches. */
  blocks: PlacedBlock[];
}

/** Where a passage is, as a citation says it. Null for a page, which its number names, and empty if the file's name says all. */
export function namePlace(view: View, { page, label, section, blocks, text }: Stretch): string | null {
  const short = (text: string | null): string => clip(oneLine(text ?? ""), 60);
  switch (view) {
    case "pages":
      return null;
    case "slides":
      return `slide ${page}`;
    case "grid": {
      const rows = blocks.flatMap(({ place }) => place?.cell?.[0] ?? []);
      const [first, last] = [Math.min(...rows), Math.max(...rows)];
      const range = first === last ? `row ${first}` : `rows ${first}–${last}`;
      return [short(label), rows.length ? range : ""].filter(Boolean).join(", ");
    }
    case "recording":
      return `at ${clockTime(blocks[0]?.place?.time?.[0] ?? 0)}`;
    case "mail": {
      // A scan has no blocks, and its label names its attachment. Only a message's subject is a heading of level 1.
      const isAttached =
        blocks[0] && !(blocks[0].kind === "heading" && blocks[0].level === 1) && !section.startsWith(SUBJECT);
      const within = isAttached ? short(section.replace(ATTACHMENT, "")) : "";
      return [label, within].filter(Boolean).join(", ");
    }
    case "text": {
      // A passage may run on past a heading, and what is cited may stand under either.
      const last = blocks.findLast(({ kind }) => kind === "heading");
      return [...new Set([short(section || label), short(last ? text.slice(last.start, last.end) : "")])]
        .filter(Boolean)
        .join(" – ");
    }
    case "picture":
      return "";
  }
}
