import type { ReactNode } from "react";

export function Rows({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <ul aria-label={label} className="divide-y rounded-xl border empty:hidden">
      {children}
    </ul>
  );
}

/** A name with a line about it, and its controls. */
export function Row({
  name,
  about,
  children,
}: {
  name: ReactNode;
  about?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-40 wrap-anywhere">
        <p className="font-medium">
          <bdi>{name}</bdi>
        </p>
        <p className="mt-0.5 text-[0.8125rem] text-muted empty:hidden">{about}</p>
      </div>
      <div className="flex gap-2 empty:hidden">{children}</div>
    </li>
  );
}
