import type { ComponentProps, ReactNode } from "react";
import { useShell } from "@/components/shell/context";
import { Select } from "@/components/ui/field";

/** Shown only to someone who has a choice. */
export function SpaceSelect({ children, className = "", ...props }: ComponentProps<"select">): ReactNode {
  const { spaces } = useShell();
  if (spaces.length < 2 && !children) return null;
  return (
    <Select aria-label="Space" className={`max-w-52 ${className}`} {...props}>
      {children}
      {spaces.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}
