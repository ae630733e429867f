/** What a search of threads looks for. The server and the page that marks its hits both ask here. */

/** Keyboards, phones and models each write their own, so any of these matches any other. */
export const APOSTROPHES = "'’‘ʼ";

/** Words, and phrases in quotation marks, without the punctuation around them. The longest come first. */
export function searchTerms(query: string): string[] {
  const parts = [...query.matchAll(/["“„«]([^"“”„«»]+)["”“»]|\S+/g)].map(([whole, phrase]) => (phrase ?? whole).trim());
  const bare = parts
    .map((part) => part.replace(/^["“„«'‘(¿¡]+|["”»'’).,;:!?。，？！…]+$/g, "").replace(/\s+/g, " "))
    .filter(Boolean);
  return (bare.length ? bare : parts)
    .map((term) => term.replace(new RegExp(`[${APOSTROPHES}]`, "g"), "'"))
    .sort((a, b) => b.length - a.length);
}
