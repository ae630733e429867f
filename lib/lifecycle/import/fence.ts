/** Text as a Markdown code block that nothing within it can close. */
export function fence(text: string, language = ""): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const mark = "`".repeat(longest + 1);
  return `${mark}${/^[\w+#-]{1,20}$/.test(language) && language !== "unknown" ? language : ""}\n${text}\n${mark}`;
}
