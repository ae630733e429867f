"use client";

import { Check, Copy, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./button";

/** On plain HTTP, as on a home network, browsers have only the older way. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return copied;
  }
}

export function CopyButton({ label, text }: { label: string; text(): string }): ReactNode {
  const [outcome, setOutcome] = useState<"Copied" | "Could not copy">();
  const click = async (): Promise<void> => {
    setOutcome((await copy(text())) ? "Copied" : "Could not copy");
    setTimeout(setOutcome, 1_500, undefined);
  };
  return (
    <IconButton icon={outcome ? (outcome === "Copied" ? Check : X) : Copy} label={outcome ?? label} onClick={click} />
  );
}
