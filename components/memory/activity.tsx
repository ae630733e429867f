import Link from "next/link";
import type { ReactNode } from "react";
import { Empty } from "@/components/ui/waiting";
import type { MemoryStatistics } from "@/lib/memory/statistics";
import { KIND_LABELS, linkTo } from "./labels";

const dayOf = (week: string): string =>
  new Date(`${week}T00:00`).toLocaleDateString("en-GB", { day: "numeric", month: "short" });

function Chart({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <figure className="min-w-0">
      <figcaption className="mb-3 font-medium">{title}</figcaption>
      {children}
    </figure>
  );
}

function Weekly({ weeks, of }: { weeks: MemoryStatistics["weeks"]; of: "held" | "uses" }): ReactNode {
  const top = Math.max(1, ...weeks.map((week) => week[of]));
  const labelled = weeks.findLastIndex((week) => week[of] === top);
  return (
    <>
      <ol className="flex h-32 items-end gap-1 border-b pt-5">
        {weeks.map((week, index) => (
          <li
            key={week.week}
            title={`Week of ${dayOf(week.week)}: ${week[of]}`}
            style={{ height: `${(100 * week[of]) / top}%` }}
            className="relative flex-1 rounded-t-sm bg-accent/70 last:bg-accent"
          >
            <span className="sr-only">Week of {dayOf(week.week)}: </span>
            <span
              className={
                index === labelled ? "absolute bottom-full left-1/2 -translate-x-1/2 text-xs tabular-nums" : "sr-only"
              }
            >
              {week[of]}
            </span>
          </li>
        ))}
      </ol>
      <p aria-hidden className="mt-1 flex justify-between text-xs text-muted">
        <span>{dayOf(weeks[0]?.week ?? "")}</span>
        <span>This week</span>
      </p>
    </>
  );
}

function Bars({ rows }: { rows: { key: string; label: ReactNode; value: number }[] }): ReactNode {
  const top = Math.max(...rows.map(({ value }) => value));
  return (
    <ul className="grid gap-2">
      {rows.map(({ key, label, value }) => (
        <li key={key} className="min-w-0">
          <p className="flex justify-between gap-3">
            <span className="truncate">{label}</span>
            <span className="text-muted tabular-nums">{value}</span>
          </p>
          <div style={{ width: `${(100 * value) / top}%` }} className="mt-1 h-1 rounded-full bg-accent/70" />
        </li>
      ))}
      {!rows.length && <li className="text-muted">None yet.</li>}
    </ul>
  );
}

export function Activity({
  statistics: { current, weeks, kinds, mostUsed },
}: {
  statistics: MemoryStatistics;
}): ReactNode {
  if (!current) return <Empty>Charts appear once there is something to remember.</Empty>;
  return (
    <div className="grid gap-x-10 gap-y-9 sm:grid-cols-2">
      <Chart title="Memories held">
        <Weekly weeks={weeks} of="held" />
      </Chart>
      <Chart title="Times given to an answer">
        <Weekly weeks={weeks} of="uses" />
      </Chart>
      <Chart title="By kind">
        <Bars rows={kinds.map(({ kind, count }) => ({ key: kind, label: KIND_LABELS[kind], value: count }))} />
      </Chart>
      <Chart title="Most used">
        <Bars
          rows={mostUsed.map(({ id, content, uses }) => ({
            key: id,
            value: uses,
            label: (
              <Link href={linkTo(id)} prefetch={false} className="hover:underline">
                {content}
              </Link>
            ),
          }))}
        />
      </Chart>
    </div>
  );
}
