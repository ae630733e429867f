import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Copyable } from "@/components/ui/copyable";
import { Select } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { clientConfigs, type Reach } from "./client-configs";

export function McpClients({ reach, apiKey }: { reach: Reach; apiKey: string | undefined }): ReactNode {
  const configs = clientConfigs(reach, apiKey ?? "YOUR_KEY");
  const [client, setClient] = useState("Claude Code");
  const [where, text = ""] = configs[client] ?? [];
  return (
    <Section
      id="integrations"
      title="Other tools"
      lead={`Any MCP client can use your memory and documents. ${apiKey ? "This has the key that you have just made." : "Create a key above, and it is filled in here."}`}
    >
      <div className="flex flex-wrap items-center gap-3">
        <Select aria-label="MCP client" value={client} onChange={({ target }) => setClient(target.value)}>
          {Object.keys(configs).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        <p className="flex-1 basis-52 text-[0.8125rem] text-muted">{where}</p>
      </div>
      <div className="mt-3 rounded-xl border py-1.5 ps-4 pe-2">
        <Copyable label="Copy the configuration" text={text} />
      </div>
      <p className="mt-3 text-muted">
        To bring in events from GitHub, Slack or Linear, set up{" "}
        <Link href="/webhooks" prefetch={false} className="link">
          webhooks
        </Link>
        .
      </p>
    </Section>
  );
}
