"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Page } from "@/components/ui/page";

export default function ErrorPage(): ReactNode {
  return (
    <Page
      title="This page could not be loaded"
      lead="Footnote may be restarting. If it goes on, the server’s log has the cause."
    >
      <Button onClick={() => location.reload()}>Reload</Button>
    </Page>
  );
}
