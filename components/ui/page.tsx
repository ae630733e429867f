import type { ReactNode } from "react";

export function Page({ title, lead, children }: { title: string; lead: string; children?: ReactNode }): ReactNode {
  return (
    // On a phone the menu's button has the top of the screen to itself.
    <div className="relative h-full overflow-y-auto border-transparent max-md:border-t-48">
      <div className="mx-auto max-w-2xl px-5 pt-2 pb-14 md:pt-14">
        <h1 className="font-serif text-3xl wrap-anywhere">{title}</h1>
        <p className="mt-2 mb-8 text-muted">{lead}</p>
        {children}
      </div>
    </div>
  );
}
