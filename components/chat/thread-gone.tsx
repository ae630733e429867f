import Link from "next/link";
import type { ReactNode } from "react";
import { Page } from "@/components/ui/page";

export function ThreadGone(): ReactNode {
  return (
    <Page title="This thread is not here" lead="It has been deleted, was temporary, or belongs to another profile.">
      <Link href="/" className="link">
        Start a new thread
      </Link>
    </Page>
  );
}
