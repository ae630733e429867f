import Link from "next/link";
import type { ReactNode } from "react";
import { Page } from "@/components/ui/page";

export default function NotFound(): ReactNode {
  return (
    <Page title="Nothing here" lead="It may have been deleted, or belong to another profile.">
      <Link href="/" className="link">
        Start a new thread
      </Link>
    </Page>
  );
}
