"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { recallAction } from "@/app/actions/memories";
import { Button } from "@/components/ui/button";
import { Input, Problem, Select } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { Empty } from "@/components/ui/waiting";
import { When } from "@/components/ui/when";
import type { Hit } from "@/lib/memory/recall/recallable";
import { linkTo } from "./labels";

type RecallType = "memory" | "message";
export type RankingWeights = Record<RecallType, Record<string, number>>;

const spaced = (term: string): string => term.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

function Ranked({ hit, weights }: { hit: Hit; weights: Record<string, number> }): ReactNode {
  const { type, id, threadId, text, at, validTo, score, parts } = hit;
  const terms = Object.entries(weights).filter(([name]) => type === "memory" || parts[name]);
  const behind = ["vector", "words", "graph"].filter((name) => parts[name]);
  return (
    <li className="flex gap-4 py-3">
      <span className="pt-0.5 font-semibold text-accent tabular-nums">{score.toFixed(3)}</span>
      <div className="min-w-0 flex-1">
        <Link
          href={type === "memory" ? linkTo(id) : `/t/${threadId}#${id}`}
          prefetch={false}
          dir="auto"
          className="line-clamp-3 font-serif text-[1.0625rem] wrap-break-word hover:underline"
        >
          {text}
        </Link>
        <p className="mt-1 text-xs tabular-nums">
          {terms.map(([name, weight], index) => (
            <span key={name} className="me-1 inline-block">
              <span className="text-muted">
                {weight < 0 ? "− " : index > 0 && "+ "}
                {Math.abs(weight).toFixed(type === "memory" ? 2 : 3)} ×
              </span>{" "}
              {(parts[name] ?? 0).toFixed(2)} {spaced(name)}
            </span>
          ))}
        </p>
        <p className="mt-0.5 text-xs text-muted">
          {validTo && "True until "}
          <When at={validTo ?? at} />
          {behind.length > 0 &&
            ` · Matched by ${behind.map((name) => `${name} ${parts[name]?.toFixed(2)}`).join(", ")}`}
        </p>
      </div>
    </li>
  );
}

export function Ranking({ spaceId, weights }: { spaceId: string; weights: RankingWeights }): ReactNode {
  const [query, setQuery] = useState("");
  const [type, setType] = useState<RecallType>("memory");
  const [hits, setHits] = useState<Hit[]>();
  const { run, busy, error } = useAction();
  const rank = (of: RecallType): void => {
    setType(of);
    if (query.trim()) void run(recallAction(query, of, spaceId), setHits);
  };
  return (
    <>
      <form
        className="flex flex-wrap gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          rank(type);
        }}
      >
        <Input
          aria-label="Query"
          placeholder="Where does my sister’s husband work?"
          required
          className="flex-1 basis-52"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        <Select aria-label="Search in" value={type} onChange={({ target }) => rank(target.value as RecallType)}>
          <option value="memory">Memories</option>
          <option value="message">Messages</option>
        </Select>
        <Button type="submit" disabled={busy}>
          Rank
        </Button>
      </form>
      <Problem>{error}</Problem>
      <ol aria-label="Ranking" className="mt-3 divide-y">
        {hits?.map((hit) => (
          <Ranked key={hit.id} hit={hit} weights={weights[hit.type as RecallType]} />
        ))}
      </ol>
      {!hits?.length && (
        <Empty>
          {hits
            ? "Nothing is relevant enough to be recalled."
            : "Type a question to see what a thread would recall, and why."}
        </Empty>
      )}
    </>
  );
}
