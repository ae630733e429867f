import { z } from "zod";
import { calculate } from "@/lib/tools/arithmetic/calculate";
import { defineTool } from "@/lib/tools/tool";

export const calculator = defineTool({
  name: "calculator",
  title: "Calculator",
  description:
    "Calculate exactly, with percentages and units. Use it for all arithmetic. Examples: (19.99 * 3) - 15%, 17% of 2340, sqrt(2), mean(4, 8), 5 mile to km",
  input: z.object({ expression: z.string().min(1).max(1_000) }),
  cue: /\d|\b(?:calculat|comput|convert|sum\b|total|averag|percent|ratio|add up|how (?:much|many) (?:more|less|fewer))/i,
  free: true,
  readOnly: true,
  run: async ({ expression }) => ({ expression, ...(await calculate(expression)) }),
  show: ({ expression, result, rounded }) => [
    { type: "figure", label: expression, value: `${rounded ? "≈" : "="} ${result}`, notes: [] },
  ],
});
