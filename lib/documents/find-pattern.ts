const ALIKE = ["'‘’ʼ", '"“”„', "-‐‑–−"];

/** Matches some words as they were typed, whatever their case, their spaces and their style of quotes and dashes. */
export function findPattern(words: string, space = "\\s+"): RegExp {
  const letter = (each: string): string => {
    const alike = ALIKE.find((group) => group.includes(each));
    return alike ? `[${alike}]` : each.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
  };
  const parts = words.normalize().trim().split(/\s+/);
  return new RegExp(parts.map((word) => [...word].map(letter).join("")).join(space), "giu");
}
