/** Made-up history of a realistic size, as import JSON. */

const WORDS = "harbour ledger season timber orchard signal pattern measure council lantern voyage granite".split(" ");
const HOUR_MS = 3_600_000;

const prose = (seed: number, words: number): string =>
  Array.from({ length: words }, (_, n) => WORDS[(seed * 7 + n * (n + seed)) % WORDS.length]).join(" ");

/** About 1,000 characters, with a list, and now and then a table, code or a formula. */
export function answerText(seed: number): string {
  const extras = [
    "| Item | Amount |\n|---|--:|\n| Timber | 12 |\n| Granite | 340 |",
    `\`\`\`python\ndef total(items):\n    return sum(item.amount for item in items) * ${seed}\n\`\`\``,
    "The mean is $\\bar{x} = \\frac{1}{n}\\sum x_i$.",
  ];
  return [
    `**Answer ${seed}.** ${prose(seed, 60)}.`,
    `- ${prose(seed + 1, 10)}\n- ${prose(seed + 2, 10)}`,
    extras[seed % 6] ?? "",
    `${prose(seed + 3, 50)}.`,
  ].join("\n\n");
}

export function threadOf(title: string, messages: number, hoursAgo: number): object {
  const start = Date.now() - (hoursAgo + 1) * HOUR_MS;
  return {
    externalId: title,
    title,
    messages: Array.from({ length: messages }, (_, n) => ({
      externalId: String(n),
      role: n % 2 ? "assistant" : "user",
      text: n % 2 ? answerText((n + 1) / 2) : `What about ${prose(n + hoursAgo, 12)}?`,
      at: new Date(start + n * 1_000).toISOString(),
    })),
  };
}
