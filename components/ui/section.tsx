import type { ReactNode } from "react";

export function Section({
  id,
  title,
  lead,
  children,
}: {
  id: string;
  title: string;
  lead?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section id={id} aria-labelledby={`${id}-title`} className="mt-10 border-t pt-7">
      <h2 id={`${id}-title`} className="font-serif text-xl">
        {title}
      </h2>
      {lead && <p className="mt-1.5 text-muted">{lead}</p>}
      <div className="mt-4">{children}</div>
    </section>
  );
}
