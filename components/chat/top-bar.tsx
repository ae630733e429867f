import type { ReactNode } from "react";

/** It leaves room at its start for the button that brings the sidebar back. */
export function TopBar({ children }: { children: ReactNode }): ReactNode {
  return (
    <header className="flex h-12 shrink-0 items-center justify-end gap-1 ps-12 pe-2 md:group-data-[sidebar=shown]/shell:ps-5">
      {children}
    </header>
  );
}
