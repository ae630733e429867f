import type { Kind } from "@/lib/memory/kinds";

export const KIND_LABELS: Record<Kind, string> = {
  general: "General",
  semantic: "Fact",
  preference: "Preference",
  episodic: "Episode",
  procedural: "Procedure",
};

export const FIELDS_OF: Record<Kind, string[]> = {
  general: [],
  semantic: ["subject", "predicate", "object", "context"],
  preference: [],
  episodic: ["observation", "thoughts", "action", "result"],
  procedural: ["task", "steps", "conditions", "outcome"],
};

/** How many memories the list shows at first, and adds each time. */
export const PAGE_SIZE = 100;

export const linkTo = (memoryId: string): string => `/memory?id=${memoryId}`;
