import type { ComponentProps, ReactNode } from "react";
import { Select } from "@/components/ui/field";
import type { Role, Space } from "@/lib/access/spaces";

export const ROLE_NAMES: Record<Role, string> = { admin: "Admin", member: "Member", viewer: "Viewer" };

export const KIND_NAMES: Record<Space["kind"], string> = {
  personal: "Personal",
  team: "Team",
  organisation: "Organisation",
};

export const WHO_WRITES: Record<Space["kind"], string> = {
  personal: "Only you can read it.",
  team: "Everyone in it reads its memory and documents, and all but viewers can change them.",
  organisation: "Everyone in it reads its memory and documents, and only admins can change them.",
};

export function RoleSelect(props: ComponentProps<"select">): ReactNode {
  return (
    <Select {...props}>
      {Object.entries(ROLE_NAMES).map(([role, name]) => (
        <option key={role} value={role}>
          {name}
        </option>
      ))}
    </Select>
  );
}
