import type { ReactNode } from "react";

/** An error's message, with the commands that it names in backticks set as code. */
export function Advice({ children }: { children: string }): ReactNode {
  return children.split(/`([^`]+)`/).map((piece, index) =>
    index % 2 ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: a piece is nothing but its place
      <code key={index} className="text-[0.92em]">
        {piece}
      </code>
    ) : (
      piece
    ),
  );
}
