import type { ReactNode } from "react";
import type { MessageView } from "@/lib/runs/views";
import { labelOf } from "@/lib/turn/evidence/source-labels";

const ROUTES = {
  direct: "Directly, with no search",
  documents: "From your documents",
  hybrid: "From your documents and the web",
  web: "From the web",
};
const VERDICTS = {
  strong: "Strong: the sources should hold the answer",
  partial: "Partial: they may hold only some of it",
  weak: "Weak: the search found no close match",
};

const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: "nearest" });

export function HowAnswered({ message }: { message: MessageView }): ReactNode {
  const { route = "direct", query, verdict, model, steps, sources, considered = [] } = message;
  const facts = {
    Route: ROUTES[route],
    Query: query,
    Verdict: verdict && VERDICTS[verdict],
    Model: model,
    Steps: steps?.join(" → "),
  };
  const rows = [
    ...considered.map(({ id, name, page, part = "page", score }) => ({
      label: `${name}, ${part} ${page}`,
      score,
      number: sources.findIndex((source) => source.id === id) + 1,
    })),
    ...sources.flatMap((source, index) =>
      source.removed || considered.some(({ id }) => id === source.id)
        ? []
        : { label: labelOf(source), score: source.score, number: index + 1 },
    ),
  ];
  return (
    <section
      ref={reveal}
      aria-label="How this was answered"
      className="mt-2 scroll-mb-4 rounded-xl border p-4 text-[0.8125rem]"
    >
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1">
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name} className="contents">
                <dt className="text-muted">{name}</dt>
                <dd className="line-clamp-3 min-w-0 wrap-break-word">{value}</dd>
              </div>
            ),
        )}
      </dl>
      {rows.length > 0 && (
        <table className="mt-3 w-full table-fixed tabular-nums">
          <thead className="border-b text-muted *:*:py-1 *:*:text-start *:*:font-normal">
            <tr>
              <th>Passage</th>
              <th className="w-14">Score</th>
              <th className="w-20">Source</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ label, score, number }) => {
              return (
                <tr key={number || `${label} ${score}`} className={`*:py-0.5 ${number ? "" : "text-muted"}`}>
                  <td className="truncate pe-3">{label}</td>
                  <td>{score ? score.toFixed(2) : "–"}</td>
                  <td>{number ? `[${number}]` : "dropped"}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
    </section>
  );
}
