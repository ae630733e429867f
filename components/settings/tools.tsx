"use client";

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { switchToolAction } from "@/app/actions/settings";
import { Advice } from "@/components/ui/advice";
import { Button } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { Switch } from "@/components/ui/switch";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import { count } from "@/lib/text";
import type { Overview, ServerView, ToolView } from "@/lib/tools/overview";

type OnChange = (change: Parameters<typeof switchToolAction>[0]) => void;

const STATE: Record<ServerView["state"], string> = {
  ready: "Ready",
  connecting: "Connecting…",
  unavailable: "Not available",
  off: "Off",
};
const SMALL = "mt-0.5 text-[0.8125rem] wrap-anywhere";

function ToolRow({ tool, about, onChange }: { tool: ToolView; about: string; onChange: OnChange }): ReactNode {
  return (
    <div className="flex items-center gap-4">
      <div className="min-w-0 flex-1">
        <p className="font-medium wrap-anywhere">
          <bdi>{tool.title}</bdi>
        </p>
        <p dir="auto" className={`${SMALL} line-clamp-2 text-muted`}>
          {about}
        </p>
      </div>
      <Switch on={tool.on} aria-label={tool.title} onClick={() => onChange({ tool: tool.name, on: !tool.on })} />
    </div>
  );
}

function ServerRow({ server, onChange }: { server: ServerView; onChange: OnChange }): ReactNode {
  const { name, state, place, protocol, problem, searches, tools } = server;
  const on = state !== "off";
  const offered = tools.filter((tool) => tool.on).length;
  return (
    <li aria-label={name} className="p-4">
      <div className="flex items-center gap-4">
        <div className="min-w-0 flex-1">
          <h3 className="font-medium wrap-anywhere first-letter:uppercase">{name}</h3>
          <p className={`${SMALL} text-muted`}>
            {[STATE[state], place, protocol && `MCP ${protocol}`, searches && "Used for web search"]
              .filter(Boolean)
              .join(" · ")}
          </p>
        </div>
        {problem && (
          <Button look="quiet" aria-label={`Try again: ${name}`} onClick={() => onChange({ server: name, on })}>
            Try again
          </Button>
        )}
        <Switch on={on} aria-label={`${name} server`} onClick={() => onChange({ server: name, on: !on })} />
      </div>
      {problem && (
        <p className={`${SMALL} pt-1`}>
          <Advice>{problem}</Advice>
        </p>
      )}
      {on && tools.length > 0 && (
        <details className="group mt-1.5">
          <summary className="flex w-fit list-none items-center gap-1 rounded py-1 text-[0.8125rem] text-muted hover:text-ink [&::-webkit-details-marker]:hidden">
            {offered < tools.length && `${offered} of `}
            {count(tools.length, "tool")}
            <ChevronRight size={13} aria-hidden className="transition-transform group-open:rotate-90" />
          </summary>
          <div className="mt-2 grid grid-cols-1 gap-3 border-s-2 ps-4">
            {tools.map((tool) => (
              <ToolRow key={tool.name} tool={tool} about={tool.description} onChange={onChange} />
            ))}
          </div>
        </details>
      )}
    </li>
  );
}

export function Tools({ initial }: { initial: Overview }): ReactNode {
  const [{ builtIn, servers, configured, problem }, refresh] = useResource("/api/v1/tools", initial, (overview) =>
    overview.servers.some(({ state }) => state === "connecting") ? 1_000 : 3_000,
  );
  const { run, error } = useAction();
  const onChange: OnChange = (change) => run(switchToolAction(change), refresh);
  return (
    <Section
      id="tools"
      title="Tools"
      lead="The model can ask for a tool that is on. All but the calculator wait for your approval."
    >
      <ul className="divide-y rounded-xl border">
        {builtIn.map((tool) => (
          <li key={tool.name} className="p-4">
            <ToolRow
              tool={tool}
              about={tool.problem ?? `Built in${tool.asks ? "" : " · Runs without asking"}`}
              onChange={onChange}
            />
          </li>
        ))}
        {servers.map((server) => (
          <ServerRow key={server.name} server={server} onChange={onChange} />
        ))}
      </ul>
      <Problem>{error ?? problem}</Problem>
      <p className="mt-3 text-[0.8125rem] text-muted">
        <Advice>
          {configured
            ? "Other MCP servers come from the file that `FOOTNOTE_MCP_CONFIG` names. A change to it applies at once."
            : "To add MCP servers, set `FOOTNOTE_MCP_CONFIG` to a JSON file with the usual `mcpServers` object, and restart."}
        </Advice>
      </p>
    </Section>
  );
}
