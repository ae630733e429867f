import type { ReactNode } from "react";
import { Blocks } from "./blocks";
import type { ViewProps } from "./view";

export function TextView({ part, cited }: ViewProps): ReactNode {
  return (
    <article className="mx-auto max-w-3xl p-6 font-serif text-base leading-7">
      <Blocks text={part.text} blocks={part.blocks} cited={cited.ranges} />
    </article>
  );
}
