import type { Place } from "@/lib/documents/outline";

const ORDINALS = ["first", "second", "third"];

/** The page, pages or numbered section that a message points to. */
export function placeIn(message: string): Place | undefined {
  const text = message.slice(0, 600).toLowerCase().replace(/§+ ?/g, " section ");
  const [, from, to] =
    /\b(?:pages?|pg|pp?\.) ?(\d{1,4}|(?<= )(?!i\b)[ivx]{1,6})\b(?: ?(?:-|–|to|through|and) ?(\d{1,4})\b)?/.exec(text) ??
    [];
  if (from) {
    const length = Math.min(20, Math.max(1, Number(to) - Number(from) + 1 || 1));
    if (to && text.includes(`${from} and ${to}`)) return { pages: [from, to] };
    return { pages: length > 1 ? Array.from({ length }, (_, index) => String(Number(from) + index)) : [from] };
  }
  const [, ordinal] = /\b(first|second|third|last|final) page\b/.exec(text) ?? [];
  if (ordinal) return { pages: [ORDINALS.includes(ordinal) ? String(ORDINALS.indexOf(ordinal) + 1) : "last"] };
  const [, kind, number] =
    /\b(section|chapter|clause|article|appendix|table|figure|item|note) (\d{1,3}(?:\.\d{1,3})*[a-z]?|(?<=appendix )[a-z])\b/.exec(
      text,
    ) ?? [];
  return kind && number ? { kind, number } : undefined;
}
