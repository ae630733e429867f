/** Characters that draw nothing, or that turn the text around them, and so could hide what is being approved. */
const HIDDEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
/** Emoji and several scripts need these, and one alone can hide nothing. */
const JOINERS = /^(?:\u200c|\u200d|\ufe0f|\ufe0f\u200d)$/;

export function visible(text: string): string {
  return text.replace(new RegExp(`(?:${HIDDEN.source})+`, "gu"), (run, at: number) =>
    JOINERS.test(run) && text.charCodeAt(at - 1) > 0x7f
      ? run
      : run.replace(HIDDEN, (mark) => `⟨U+${mark.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`),
  );
}
