"use client";

import Link from "next/link";
import { type ReactNode, useMemo, useState } from "react";
import { Select } from "@/components/ui/field";
import { useResource } from "@/components/ui/use-resource";
import { Empty, Waiting } from "@/components/ui/waiting";
import type { EntityGraph } from "@/lib/memory/relations";
import { clip } from "@/lib/text";
import { draw } from "./graph-layout";
import { linkTo } from "./labels";

const HALO = "stroke-card stroke-[5px] [paint-order:stroke] [stroke-linejoin:round]";

function Browser({ graph }: { graph: EntityGraph }): ReactNode {
  const entities = useMemo(
    () =>
      graph.entities.toSorted(
        (a, b) => Number(b.key === "me") - Number(a.key === "me") || a.name.localeCompare(b.name),
      ),
    [graph],
  );
  const [centre, setCentre] = useState(entities[0]?.key ?? "");
  const { spots, lines, viewBox, hidden } = useMemo(() => draw(graph, centre), [graph, centre]);
  const about = new Map(
    graph.relations.flatMap(({ from, to, memoryId, content }) =>
      memoryId && [from, to].includes(centre) ? [[memoryId, content]] : [],
    ),
  );
  return (
    <>
      <div className="overflow-x-auto rounded-xl border bg-card">
        <svg viewBox={viewBox} textAnchor="middle" className="max-h-[38rem] w-full min-w-[32rem]">
          <title>People, places and things, and how they are related</title>
          {lines.map(({ from, to, label }) => (
            <g key={`${from.key}\n${to.key}`}>
              <line x1={from.x} y1={from.y} x2={to.x} y2={to.y} className="stroke-muted/40" />
              <text
                x={from.x * 0.45 + to.x * 0.55}
                y={from.y * 0.45 + to.y * 0.55 + 4}
                className={`fill-muted text-[12px] ${HALO}`}
              >
                {clip(label, 18)}
              </text>
            </g>
          ))}
          {spots.map(({ key, name, x, y }) => (
            <a
              key={key}
              href={`#${encodeURIComponent(key)}`}
              onClick={(event) => {
                event.preventDefault();
                setCentre(key);
              }}
            >
              <circle
                cx={x}
                cy={y}
                r={key === centre ? 8 : 6}
                className={key === centre ? "fill-accent" : "fill-card stroke-ink stroke-[1.5px]"}
              />
              <text x={x} y={y + 23} className={`fill-ink font-serif text-[15px] ${HALO}`}>
                {clip(name, 20)}
              </text>
            </a>
          ))}
        </svg>
      </div>
      <div className="mt-4 flex items-center gap-3">
        <Select aria-label="Entity" value={centre} onChange={({ target }) => setCentre(target.value)}>
          {entities.map(({ key, name }) => (
            <option key={key} value={key}>
              {name}
            </option>
          ))}
        </Select>
        {hidden > 0 && <p className="text-xs text-muted">{hidden} more nearby are not drawn.</p>}
      </div>
      <ul aria-label="Memories about it" className="mt-2 divide-y">
        {[...about].slice(0, 100).map(([id, content]) => (
          <li key={id} className="py-2.5">
            <Link
              href={linkTo(id)}
              prefetch={false}
              dir="auto"
              className="font-serif text-[1.0625rem] wrap-break-word hover:underline"
            >
              {content}
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}

export function EntityBrowser({ spaceId }: { spaceId: string }): ReactNode {
  const [graph, , failed] = useResource<EntityGraph | undefined>(
    `/api/v1/memories/graph?spaceId=${spaceId}`,
    undefined,
    () => undefined,
  );
  if (!graph) return <Waiting failed={failed} />;
  return graph.entities.length ? (
    <Browser graph={graph} />
  ) : (
    <Empty>People, places and things appear here as memories name them.</Empty>
  );
}
