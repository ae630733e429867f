import { Users } from "lucide-react";
import { shareAction } from "@/app/actions/spaces";
import { useShell } from "@/components/shell/context";
import type { MenuItem } from "@/components/ui/menu";
import { useToast } from "@/components/ui/toasts";
import { settle } from "@/components/ui/use-action";

/** Whether the person can change a memory or a document, and the menu's items that share it. */
export function useSharing(
  what: "memory" | "document",
  { id, spaceId }: { id: string; spaceId: string },
): { writable: boolean; items: MenuItem[] } {
  const { spaces } = useShell();
  const toast = useToast();
  const others = spaces.filter((space) => space.writable && space.kind !== "personal" && space.id !== spaceId);
  return {
    writable: spaces.some((space) => space.id === spaceId && space.writable),
    items: others.map((space) => ({
      key: space.id,
      label: `Share with ${space.name}`,
      icon: Users,
      async onSelect() {
        const { error } = await settle(shareAction(what, id, space.id));
        toast({ text: error?.message ?? `${space.name} now has a copy.` });
      },
    })),
  };
}
