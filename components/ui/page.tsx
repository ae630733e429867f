import type { ReactNode } from "react";

export function Page({ title, lead, children }: { title: string; lead: string; children?: ReactNode }): ReactNode {
  return (
    <div className="h-full overflow-y-auto">
      <div className="mx-auto max-w-2xl px-5 py-14">
        <h1 className="font-serif text-3xl">{title}</h1>
        <p className="mt-2 mb-8 text-muted">{lead}</p>
        {children}
      </div>
    </div>
  );
}
