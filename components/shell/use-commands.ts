import {
  Archive,
  Bookmark,
  Library,
  MessageCircleDashed,
  PanelLeft,
  Settings,
  Shield,
  SquarePen,
  SunMoon,
  TextCursor,
  User,
  Users,
  Webhook,
} from "lucide-react";
import { useRouter } from "next/navigation";
import { switchProfileAction } from "@/app/actions/profiles";
import { enterAfresh } from "@/components/settings/profile-switcher";
import { type Subject, useThreadActions } from "@/components/threads/thread-actions";
import type { MenuItem } from "@/components/ui/menu";
import { type Preferences, setTheme, THEMES } from "@/components/ui/preferences";
import { useToast } from "@/components/ui/toasts";
import { settle } from "@/components/ui/use-action";
import { useShell } from "./context";
import { focusComposer, type Shortcut } from "./shortcuts";

export interface Command extends MenuItem {
  shortcut?: Shortcut;
  /** Other words that people look for it by. */
  also?: string;
}

/** All that the palette can do, beside opening a thread. */
export function useCommands(openThread: Subject | undefined): Command[] {
  const router = useRouter();
  const toast = useToast();
  const { profile, profiles, administrator, toggleSidebar } = useShell();
  const { itemsFor } = useThreadActions();
  const go = (href: string) => () => router.push(href);
  const become = async (id: string): Promise<void> => {
    const { error } = await settle(switchProfileAction(id));
    return error ? toast({ text: error.message }) : enterAfresh();
  };
  return [
    { label: "New thread", icon: SquarePen, shortcut: "newThread", also: "chat", onSelect: go("/") },
    { label: "Temporary chat", icon: MessageCircleDashed, also: "new private incognito", onSelect: go("/?temporary") },
    ...(openThread ? itemsFor(openThread) : []).map((item) => ({
      ...item,
      label: item.label.replace(/^\w+/, "$& this thread"),
    })),
    { label: "Documents", icon: Library, also: "pdfs files library", onSelect: go("/documents") },
    { label: "Memory", icon: Bookmark, also: "memories", onSelect: go("/memory") },
    { label: "Spaces", icon: Users, also: "teams organisations members invitations share", onSelect: go("/spaces") },
    ...(administrator ? [{ label: "Administration", icon: Shield, also: "audit people", onSelect: go("/admin") }] : []),
    { label: "Webhooks", icon: Webhook, also: "github slack linear events integrations", onSelect: go("/webhooks") },
    { label: "Archived threads", icon: Archive, onSelect: go("/archive") },
    {
      label: "Settings",
      icon: Settings,
      also: "models keys groq ollama providers permissions tokens usage",
      onSelect: go("/settings"),
    },
    { label: "Edit profile", icon: User, also: "instructions import export erase", onSelect: go("/profile") },
    ...profiles
      .filter(({ id }) => id !== profile.id)
      .map(({ id, name }) => ({
        key: id,
        label: `Switch to ${name}`,
        icon: Users,
        also: "profile",
        onSelect: () => become(id),
      })),
    ...Object.entries(THEMES).map(([theme, name]) => ({
      label: `${name} theme`,
      icon: SunMoon,
      also: "mode appearance",
      onSelect: () => setTheme(theme as Preferences["theme"]),
    })),
    { label: "Show or hide the sidebar", icon: PanelLeft, shortcut: "sidebar", onSelect: toggleSidebar },
    { label: "Go to the message box", icon: TextCursor, shortcut: "composer", onSelect: focusComposer },
  ];
}
